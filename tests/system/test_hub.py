"""One lesson's round trip on a real JupyterHub, in Chromium, and what each student can see afterwards."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.grading.term import FORGETS_N, LESSON, SOLVE, cell, change_master, rows
from tests.lab import browser_page, command
from tests.system.commands import run
from tests.system.hub import running_hub
from tests.system.student import TROUBLE, solve

pytestmark = pytest.mark.skipif(
    not shutil.which("configurable-http-proxy"), reason="JupyterHub needs configurable-http-proxy"
)
PATIENT = {"timeout": 90_000}


def log_in(page, hub, user):
    page.goto(hub.url)
    page.get_by_label("Username").fill(user.name)
    page.get_by_label("Password").fill(user.password)
    page.get_by_role("button", name="Sign in").click()
    page.locator(".jp-Launcher:visible, .jp-NotebookPanel:visible, .jp-Terminal:visible").first.wait_for()


def formgrader(page, hub, path):
    """Ask what one of Formgrader's buttons asks."""
    base = f"{hub.url}/user/{hub.instructor.name}/"
    token = next(cookie["value"] for cookie in page.context.cookies(base) if cookie["name"] == "_xsrf")
    reply = page.request.post(f"{base}formgrader/api/{path}", headers={"X-XSRFToken": token}, timeout=90_000)
    assert reply.json()["success"], reply.json()


def assignment_list(page):
    page.get_by_role("menuitem", name="Nbgrader").click()
    page.get_by_role("menuitem", name="Assignment List").click()
    return page.locator("#nbgrader-assignment-list")


def hand_in(page, hub, student, formula):
    log_in(page, hub, student)
    page.get_by_role("link", name="Least squares").wait_for()
    assert page.request.get(f"{hub.url}/user/{student.name}/formgrader/api/status").status == 404
    listing = assignment_list(page)
    listing.get_by_role("button", name="Fetch").click()
    listing.get_by_role("button", name="Submit").wait_for()
    page.get_by_role("tab", name="start-here").click()
    page.get_by_role("link", name="Least squares").click()
    solve(page, formula)
    expect(page.get_by_text("Formgrader").or_(page.get_by_text("Create Assignment"))).to_have_count(0)
    command(page, "docmanager:save")
    assignment_list(page).get_by_role("button", name="Submit").click()
    expect(listing.locator("#submitted_assignments_list")).to_contain_text(LESSON, **PATIENT)
    expect(page.locator(f"{TROUBLE}, .alert-danger:visible")).to_have_count(0)


@pytest.fixture(scope="module")
def hub(place, environment):
    """A hub on which the first lesson has been released, handed in twice, graded and returned."""
    with running_hub(place / "hub", environment) as hub:
        with browser_page() as page:
            log_in(page, hub, hub.instructor)
            page.get_by_role("menuitem", name="Formgrader").click()
            with page.expect_popup() as opened:
                page.get_by_text("Open in a new tab").click()
            expect(opened.value.get_by_role("link", name=LESSON)).to_be_visible(**PATIENT)
            for action in ("assign", "release"):
                formgrader(page, hub, f"assignment/{LESSON}/{action}")

            pages = [page.context.browser.new_page() for _ in hub.students]
            for tab, student, formula in zip(pages, hub.students, (SOLVE, FORGETS_N), strict=True):
                tab.set_default_timeout(90_000)
                hand_in(tab, hub, student, formula)

            formgrader(page, hub, f"assignment/{LESSON}/collect")
            formgrader(page, hub, f"submission/{LESSON}/{hub.students[0].name}/autograde")
            hub.instructor.run(environment / "kernelcourse", "grade", folder="kernelcourse")
            for action in ("generate_feedback", "release_feedback"):
                formgrader(page, hub, f"assignment/{LESSON}/{action}")

            for tab in pages:
                tab.locator("#refresh_assignments_list").click()
                tab.get_by_role("button", name="Fetch Feedback").click()
                tab.get_by_text("view feedback").wait_for()
        yield hub


def feedback(student):
    (path,) = student.home.glob(f"{LESSON}/feedback/*/{LESSON}.html")
    return path.read_text("utf-8")


def test_each_student_gets_their_own_mark_and_feedback(hub):
    right, wrong = hub.students
    grades = rows(hub.instructor.home / "kernelcourse")
    assert {name: row["auto_score"] for name, row in grades.items()} == {right.name: "2", wrong.name: "0"}
    assert right.name in feedback(right) and "what multiplies λ" not in feedback(right)
    assert wrong.name in feedback(wrong) and "what multiplies λ" in feedback(wrong)


def test_formgraders_links_and_the_terminals_commands_work(hub):
    with browser_page() as page:
        log_in(page, hub, hub.instructor)
        command(page, "terminal:create-new")
        page.locator(".jp-Terminal:visible").click()
        page.wait_for_timeout(2000)
        page.keyboard.type("which kernelcourse nbgrader > ~/found; touch ~/done\n")
        for _ in range(300):
            if not (hub.instructor.home / "done").exists():
                page.wait_for_timeout(100)
        found = (hub.instructor.home / "found").read_text().splitlines()
        assert found == [str(hub.programs / name) for name in ("kernelcourse", "nbgrader")]

        page.goto(f"{hub.url}/hub/user-redirect/formgrader")
        row = page.locator("tr", has_text=LESSON)
        for link, folder in [
            (row.get_by_role("link", name=LESSON), "solutions"),
            (row.locator(".preview a"), "release"),
        ]:
            with page.expect_popup() as opened:
                link.click()
            expect(opened.value.locator(".jp-BreadCrumbs")).to_contain_text(folder, **PATIENT)
            expect(opened.value.locator(".jp-DirListing-content")).to_contain_text(
                f"{LESSON}.ipynb", **PATIENT
            )
            opened.value.close()


def test_a_student_finds_nothing_private(hub):
    exchange = hub.folder / "exchange/kernelcourse"
    assert len(list(exchange.glob("inbound/*/*.ipynb"))) == len(list(exchange.glob("feedback/*"))) == 2
    for student, other in (hub.students, hub.students[::-1]):
        places = [hub.instructor.home, other.home, exchange, hub.folder / "state"]
        found = student.run("find", *places, "-type", "f", "-readable", fails=True).splitlines()
        released = exchange / "outbound" / LESSON / f"{LESSON}.ipynb"
        assert [Path(line) for line in found if "Permission denied" not in line] == [released]
        assert "BEGIN SOLUTION" not in released.read_text("utf-8")

        course = hub.instructor.home / "kernelcourse"
        known = [
            course / "solutions" / LESSON / released.name,
            course / "gradebook.db",
            course / ".grading/seed",
        ]
        for path in [*known, next(exchange.glob(f"inbound/{other.name}+*/*.ipynb"))]:
            assert "Permission denied" in student.run("cat", path.resolve(strict=True), fails=True)
        student.run("mv", exchange, exchange.with_name("moved"), fails=True)
        assert list(student.home.glob(".jupyter/run/kernel-*-ipc-*")), "the kernel listens on TCP"


def test_collect_goes_by_owner_and_follows_no_link(hub):
    first, second = hub.students
    course, settings = hub.instructor.home / "kernelcourse", {"JUPYTER_CONFIG_PATH": hub.folder / "everyone"}
    inbound, nbgrader = hub.folder / "exchange/kernelcourse/inbound", hub.programs / "nbgrader"
    before = set(inbound.iterdir())
    second.run(nbgrader, "submit", LESSON, "--student", first.name, **settings)
    (misnamed,) = set(inbound.iterdir()) - before
    second.run("ln", "-s", course / "solutions" / LESSON / f"{LESSON}.ipynb", misnamed / "link.ipynb")
    hub.instructor.run(nbgrader, "collect", LESSON, "--update", folder="kernelcourse", **settings)

    kept, updated = (course / "submitted" / student.name / LESSON for student in hub.students)
    assert SOLVE in (kept / f"{LESSON}.ipynb").read_text("utf-8")
    assert (updated / "timestamp.txt").read_text() == (misnamed / "timestamp.txt").read_text()
    assert [path.stem for path in updated.glob("*.ipynb")] == [LESSON]


def test_new_release_reaches_a_student_who_has_the_old_one(hub):
    student, course = hub.students[0], hub.instructor.home / "kernelcourse"
    change_master(course, lambda master: cell(master, "summary").update(source="A new summary."))
    with browser_page() as page:
        log_in(page, hub, hub.instructor)
        for action in ("unrelease", "assign", "release"):
            formgrader(page, hub, f"assignment/{LESSON}/{action}")
    with browser_page() as page:
        log_in(page, hub, student)
        page.goto(f"{hub.url}/hub/home")
        page.locator("#stop").click()
        page.locator("#stop").wait_for(state="hidden")
        page.locator("#start").click()
        page.locator(".jp-NotebookPanel:visible").first.wait_for()
    updated = (student.home / LESSON / f"{LESSON}.ipynb").read_text("utf-8")
    assert "A new summary." in updated and "The old file" in updated and SOLVE in updated
    assert f"{LESSON} 2 of 7" in " ".join(student.run(hub.programs / "kernelcourse", "progress").split())
    assert len(list(student.home.glob("earlier-versions/*.ipynb"))) == 1
    compare = "import kernelcourse as kc; print(kc.compare(1).data)"
    assert "no model answers" in student.run(hub.programs / "python", "-c", compare)


def test_hub_does_not_start_if_a_home_is_open(hub):
    hub.instructor.home.chmod(0o755)
    printed = run(*hub.command, cwd=hub.folder, fails=True)
    hub.instructor.home.chmod(0o700)
    assert f"chmod 700 {hub.instructor.home}" in printed
