from kernelgrade.running import session
from tests.grading.term import LESSON, SOLVE, submit, weights

SLIP = "b = X.T @ y[::-1]"
HANGS = "9 ** 9 ** (9 + len(y)) if len(y) < 0 else np.cos(X[0])"


def feedback(course, student):
    return next((course / "grades").rglob(f"{student}/{LESSON}*.html")).read_text("utf-8")


def test_feedback_points_to_the_faulty_line(course, grade, monkeypatch):
    monkeypatch.setattr(session, "LINE_SECONDS", 30)
    submit(course, {"ada": weights(SLIP, f"return {SOLVE.replace('X.T @ y', 'b')}")})
    grade()
    assert f"Look at line 2, in <code>ridge_weights</code>: <code>{SLIP}</code>" in feedback(course, "ada")


def test_edit_that_hangs_costs_no_other_mark(course, grade):
    submit(course, {"ada": weights(f"return {HANGS}")})
    grade()
    page = feedback(course, "ada")
    assert (page.count(": correct ("), page.count(": not yet (")) == (3, 1)
