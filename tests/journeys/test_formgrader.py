"""A marker's round in Chromium: the Autograde button, a written answer, and the pages with no network."""

import os
import secrets
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.grading import term
from tests.grading.term import LESSON, WRITTEN
from tests.lab import CHROMIUM, browser_page, free_port, wait_for_port

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on PATH, and CHROMIUM is not set")
ANSWER = "It stays $f(x) = w^\\top x$. <script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"


@contextmanager
def formgrader(course, home):
    port, token = free_port(), secrets.token_hex()
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}", "--log-level=ERROR"]
    env = {"JUPYTER_CONFIG_DIR": str(home), "JUPYTER_RUNTIME_DIR": str(home), "JUPYTER_TOKEN": token}
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options], cwd=course, env=os.environ | env
    )
    try:
        wait_for_port(port, server)
        yield f"http://127.0.0.1:{port}", token
    finally:
        server.terminate()
        server.wait()


def test_mark_a_written_answer_and_read_the_pages_offline(course, grade, tmp_path):
    term.submit(course, {"ada": term.weights(f"return {term.FORGETS_N}", **{WRITTEN: ANSWER})})
    grade()
    term.submit(course, {"bob": term.solved()})
    with formgrader(course, tmp_path) as (address, token), browser_page() as page:
        page.route(
            lambda url: url.startswith("http") and "//127.0.0.1:" not in url, lambda route: route.abort()
        )
        page.goto(f"{address}/login?token={token}&next=/api/status")
        page.goto(f"{address}/formgrader/manage_submissions/{LESSON}")
        page.locator("tr", has_text="bob").locator("td.autograde a").click()
        page.get_by_text("Successfully autograded").wait_for()
        assert sum(term.auto_scores(course)["bob", LESSON].values()) == term.FULL

        ((submission,),) = term.query(
            course,
            """SELECT n.id FROM submitted_notebook n
            JOIN submitted_assignment s ON s.id = n.assignment_id WHERE s.student_id = 'ada'""",
        )
        page.goto(f"{address}/formgrader/submissions/{submission}/", wait_until="networkidle")
        for text in ("so what multiplies λ?", "both cures leave a straight line", "window.ran"):
            expect(page.locator("body")).to_contain_text(text)
        assert page.evaluate("window.ran") is None
        for field, text in [(f"input#{WRITTEN}", "1.5"), (f"#{WRITTEN}-comment", "And with $x^2$?")]:
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.locator(field).fill(text)
                page.locator(field).blur()
        page.screenshot(path=tmp_path / "formgrader.png")

        grade()
        assert [term.rows(course)["ada"][key] for key in ("auto_score", "manual_score")] == ["5", "1.5"]
        page.context.set_offline(True)
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((course / f"grades/feedback/ada/{LESSON}.html").as_uri())
        expect(page.locator("tr", has_text="Total")).to_contain_text("6.5")
        expect(page.locator(".box math", has_text="⊤")).to_be_visible()
        expect(page.locator(".comment").locator("math msup")).to_be_visible()
        assert page.evaluate("window.ran") is None
        page.screenshot(path=tmp_path / "feedback.png", full_page=True)
        page.goto((course / "grades/report.html").as_uri())
        expect(page.locator("body")).to_contain_text("Your answer matches")
        page.screenshot(path=tmp_path / "report.png", full_page=True)
        assert len(requests) == 2
