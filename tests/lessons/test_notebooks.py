import re

import pytest

from kernelgrade.release import student_version
from tests.course import LESSONS, ROOT, answer_cells, read

EACH_LESSON = pytest.mark.parametrize("lesson", LESSONS)


@EACH_LESSON
def test_student_notebook_is_fresh(lesson):
    path = f"{lesson}/{lesson}.ipynb"
    committed = (ROOT / "notebooks" / path).read_text(encoding="utf-8")
    assert committed == student_version(ROOT / "solutions" / path), "run make notebooks"


@EACH_LESSON
def test_student_notebook_holds_no_solution(lesson):
    student = read("notebooks", lesson)
    assert not re.search("(BEGIN|END) (SOLUTION|MARK|HIDDEN)", "".join(cell.source for cell in student.cells))
    for cell in student.cells:
        if cell.metadata.get("nbgrader", {}).get("solution"):
            assert cell.source == "YOUR ANSWER HERE" or cell.source.endswith("raise NotImplementedError()")
            assert not re.search(r"^\s*return\b", cell.source, re.MULTILINE)


@EACH_LESSON
def test_master_is_clean_and_complete(lesson):
    master = read("solutions", lesson)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in master.cells)
    ids = [cell.metadata.get("nbgrader", {}).get("grade_id") for cell in master.cells]
    names = answer_cells(master)
    assert 4 <= len(names) <= 6
    for name in names:
        assert ids[ids.index(name) + 1] == f"check_{name}"
    assert sum("BEGIN MARK SCHEME" in cell.source for cell in master.cells) == 1


def test_links_between_notebooks_lead_somewhere():
    pages = [*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("notebooks/[0-9]*/*.ipynb")]
    links = {
        (page.parent / link).resolve()
        for page in pages
        for link in re.findall(r"\]\(([^)\s]+\.ipynb)\)", page.read_text(encoding="utf-8"))
    }
    assert links == {page.resolve() for page in pages if page.stem != "start-here"}
