"""A proof's check on the feedback page. tests/journeys/test_marking.py opens it as a notebook."""

from bs4 import BeautifulSoup

from benchmarks.copies import LESSONS
from kernelcourse.exercises.messages import Result
from kernelgrade.copies.work import is_proof
from kernelgrade.reports.markup import as_markdown_cell, to_html, typeset_check

QUOTED = r"<td>\(\displaystyle x^2\)</td> costs $5 or $6"


def test_each_line_of_each_masters_proof_is_typeset():
    count = 0
    for lesson in LESSONS:
        for part in filter(is_proof, lesson.parts):
            chain = lesson.source.solution(part.name)()
            table = lesson.source.exercises[part.name].judge.html(chain)
            page = BeautifulSoup(typeset_check(table), "html.parser")
            assert len(page.select("td > math")) == len(page.select("tr")) > 1 and "\\" not in page.text
            count += 1
    assert count >= 21


def test_what_a_check_quotes_stays_text():
    verdict = Result("a", 1, "wrong", 0, mistake=QUOTED, evidence=QUOTED).html
    assert typeset_check(verdict) == typeset_check(verdict, True) == verdict
    answer = to_html(r"\$1 and \$2, $a<b$", True)
    cell = BeautifulSoup(as_markdown_cell(f"{verdict}{answer}"), "html.parser")
    assert cell.text.count(QUOTED) == 2
    assert [text for text in cell.strings if len(text) > 1 and {"$", "\\"} & set(text)] == ["$a<b$"]
