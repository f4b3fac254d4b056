"""A class of 150 goes from a Canvas zip, through three markers' pages in Chromium, back to Canvas."""

import csv
import json
import random
import re
from io import BytesIO
from zipfile import ZipFile

import pytest
from nbformat.v4 import new_markdown_cell
from PIL import Image
from playwright.sync_api import expect

from benchmarks.copies import HELD_OUT, read_answers
from tests.grading import term
from tests.grading.term import GRADE, LESSON, MARKING, WRITTEN, run
from tests.lab import CHROMIUM, browser_page, command, jupyterlab

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on PATH, and CHROMIUM is not set")
MARKERS = ["Ada", "Ben", "Zoë"]
KEYS = {0: ["0"], 1: ["2", "Enter"], 2: ["a"]}
COMMENT = '- Say "why", with $x^2$ <b>'
HOSTILE = "=1+1 </template><script>window.ran = 1</script><img src=x onerror='window.ran = 1'> $\\lambda^2$"


def saved(page, folder):
    with page.expect_download() as download:
        page.keyboard.press("Control+s")
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def opened(page, address=None):
    page.goto(address) if address else page.reload()
    page.locator("#reading:focus").wait_for()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_class_of_150_from_canvas_and_back(tmp_path):
    course, rng = term.new_course(tmp_path / "course"), random.Random(0)
    texts = [text for name, texts in read_answers([HELD_OUT]).items() for text in texts if " " not in name]
    students = range(1001, 1151)
    deserved = {student: rng.randrange(3) for student in students}
    slips = set(rng.sample(students, 30))
    answers = {
        student: f"{text} Case {student + 5000}." for student, text in zip(students, texts, strict=True)
    }
    answers[1001], answers[1003] = f"{HOSTILE} Case 6001.", answers[1002].replace("Case 6002", "Case 6003")
    files = {
        f"last{student}first_{student}_{student + 8000}_my_1_2.ipynb": term.weights(
            f"return {term.FORGETS_N if student in slips else term.SOLVE}", **{WRITTEN: answers[student]}
        )
        for student in students
    }
    term.zipped(course / "submissions.zip", files)
    rows = "".join(f'"Last{student}, First",{student},\n' for student in [*students, 2000])
    (course / "class.csv").write_text(f"Student,ID,Lesson 1 (77)\n    Points Possible,,18\n{rows}")
    grade = (*GRADE, "submissions.zip", "--gradebook=class.csv")
    run(course, *grade)
    run(course, *MARKING, "--split", *MARKERS)

    returned, commented, seen = [], {}, []
    with browser_page(offline=True) as page:
        for marker in MARKERS:
            address = (course / f"grades/marking/{marker}.html").as_uri()
            opened(page, address)
            for step in range(50):
                if step == 20:
                    opened(page)
                if step == 30:  # the page is left, and opened again
                    page.goto("about:blank")
                    opened(page, address)
                text = page.inner_text("body")
                seen.append(student := int(re.search(r"Case (\d{4})", text)[1]) - 5000)
                assert f"Last{student}" not in text and str(student) not in text
                assert page.evaluate("window.ran") is None
                if step == 0:
                    press(page, "c")
                    page.keyboard.type(f"{COMMENT}\n")
                keys = ["q"] * (step % 10 == 5) + KEYS[deserved[student]]
                assert len(keys) <= 3
                press(page, *keys)
                if step == 0 or "q" in keys:
                    commented[student] = marker
            expect(page.locator("#progress")).to_have_text("50 of 50 marked")
            returned.append(saved(page, tmp_path))
    assert sorted(seen) == list(students)
    assert abs(seen.index(1002) - seen.index(1003)) == 1

    assert "0 left to mark" in run(course, *MARKING, "--load", *returned)
    run(course, *grade)
    totals = {student: term.FULL - 2 * (student in slips) + deserved[student] for student in students}
    expected = {f"Last{student}, First": f"{2 * total}.00" for student, total in totals.items()}
    assert term.uploaded(course) == expected | {"    Points Possible": "18", "Last2000, First": ""}
    with ZipFile(course / "grades/feedback.zip") as archive:
        assert sorted(archive.namelist()) == sorted(files)
        for student, name in zip(students, files, strict=True):
            feedback = json.loads(archive.read(name))["cells"][0]["source"]
            assert f"feedback for First Last{student}" in feedback and f"Case {student + 5000}" in feedback
            assert f'Total</th><th class="number">{totals[student]}<' in feedback
            assert re.findall(r"Comment from (\w+)", feedback) == [commented.get(student)] * (
                student in commented
            )
            comment = 'Say &quot;why&quot;, with <span class="tex">&#36;x^2&#36;</span> &lt;b&gt;'
            assert (comment in feedback) == (student in commented)
            assert "<script" not in feedback and "<img" not in feedback
    for path in returned:
        with path.open(encoding="utf-8-sig", newline="") as file:
            assert not [cell for row in csv.reader(file) for cell in row if cell.startswith(tuple("=+-@"))]
    similar = (course / "grades/similar.csv").read_text().splitlines()
    assert similar[1:] == [f"1002,1003,{LESSON},{WRITTEN},the same wording"]


def test_problem_sheet_comes_back_typeset_and_a_students_text_does_not(tmp_path):
    course, quoted = term.new_course(tmp_path / "course", [LESSON, "sheet-2"]), r"\(a^2\) and $b^2$ <b>x</b>"
    notebook = term.edited(
        term.solved("sheet-2", only=["prove_rkhs_norm"]),
        prove_svc_least=f'def prove_svc_least():\n    print(r"{quoted}")\n    raise ValueError(r"{quoted}")',
        cheapest_function=r"It costs \$5 or \$6, and $\zeta^2$.",
    )
    run(course, *GRADE, term.zipped(course / "a.zip", {"antann_101_9001_a.ipynb": notebook}))
    run(course, *MARKING)
    marks = (course / "grades/marking/instructor.csv").read_text("utf-8").replace(",,3,", ",2,3,")
    (course / "instructor.csv").write_text(marks, "utf-8")
    assert "1 new" in run(course, *MARKING, "1", "--load", "instructor.csv")  # the file says which lesson
    run(course, *GRADE)
    with ZipFile(course / "grades/feedback.zip") as archive:
        archive.extractall(tmp_path / "work")

    def check(body, formula):
        expect(body.locator(f"td {formula}")).to_have_count(3, timeout=30_000)
        expect(body.locator(f"blockquote {formula}")).to_have_count(1)
        expect(body.locator(f".kc-message {formula}")).to_have_count(0)
        text = body.inner_text()
        assert "$5 or $6" in text and text.count(quoted) >= 4 and "displaystyle" not in text

    with jupyterlab(tmp_path / "work") as (page, _):
        command(page, "docmanager:open", path="antann_101_9001_a.ipynb")
        check(page.locator(".jp-RenderedMarkdown", has_text="feedback for"), "mjx-container")
        page.goto((course / "grades/feedback/101/sheet-2.html").as_uri())
        check(page.locator("body"), "math")


def test_every_key_of_the_page(tmp_path):
    course = term.new_course(tmp_path / "course")
    meta = {"grade": True, "solution": True, "locked": False, "schema_version": 3, "points": 3}
    second = new_markdown_cell("Any.", id="second", metadata={"nbgrader": meta | {"grade_id": "second"}})
    term.change_master(course, lambda master: master.cells.extend([new_markdown_cell("And why?"), second]))
    Image.new("RGB", (40, 30)).save(png := BytesIO(), "PNG")
    notebooks = {name: term.writer(f"It is {name}, $x^2$.") for name in ("one", "two", "three")}
    for notebook in notebooks.values():
        notebook.cells.extend([new_markdown_cell("And why?"), second | {"source": "Because."}])
        term.cell(notebook, WRITTEN).attachments = term.attachment(png.getvalue())
    term.submit(course, notebooks)
    run(course, *GRADE)
    run(course, *MARKING)

    def marks():
        return [(row["points"], row["comment"]) for row in term.marker_rows(saved(page, tmp_path))]

    with browser_page(offline=True) as page:
        opened(page, (course / "grades/marking/instructor.html").as_uri())
        expect(page.locator("#answer math msup")).to_be_visible()
        assert page.locator("#answer img").evaluate("image => image.decode().then(() => image.width)") == 40
        press(page, "Enter")  # it never gives 0 by default
        expect(page.locator("#status")).to_contain_text("no mark yet")
        press(page, "1", "2", "1", "c", *"Good", "Enter", "Enter", "s")
        press(page, "m", "7", "Enter")
        expect(page.locator("#status")).to_contain_text("from 0 to 2")
        press(page, "Escape", "m", *"1,5", "Enter", "s")
        expect(page.locator("#status")).to_contain_text("to this question first")
        press(page, "2", "Enter", "a", "z", "ArrowRight", "0")
        assert marks() == [("1", "Good"), ("1", "Good"), ("1.5", ""), ("2", ""), ("", ""), ("0", "")]

        page.locator("#strip i").first.click()
        page.get_by_role("button", name="edit").click()
        page.keyboard.type("!\n")
        page.locator("#scheme .choice").first.click()
        press(page, "Enter", "x", "n", "c", *"Half typed")
        opened(page)
        assert marks() == [("2", "Good!"), ("", ""), ("1.5", ""), ("2", ""), ("", "Half typed"), ("0", "")]

        other = page.context.browser.new_page()
        other.add_init_script("Storage.prototype.setItem = () => { throw new Error('denied') }")
        opened(other, page.url)
        press(other, "a")
        expect(other.locator("#warning")).to_be_visible()
        assert term.marker_rows(saved(other, tmp_path))[0]["points"] == "2"
