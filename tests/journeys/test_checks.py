"""What a student sees in JupyterLab when an answer is endless, is interrupted, or has an unknown slip."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from kernelgrade.authoring.release import KERNEL
from tests.lab import command, jupyterlab, open_notebook, run_all

SETUP = "import numpy as np\nimport kernelcourse as kc"
ENDLESS = """def {name}({parameters}):
    print("sweep 1")
    open("started", "w").close()
    moved = 1.0
    while moved != 0:
        moved = np.cos(moved)"""
SLIP = """def ridge_objective(w, X, y, lam):
    predictions = X @ w
    errors = y[:, None] - predictions
    return np.mean(errors**2) + lam * w @ w"""
NOTEBOOKS = {
    "endless": [ENDLESS.format(name="f", parameters="margins"), 'kc.check("hinge_loss", f)', "6 * 7"],
    "interrupted": [ENDLESS.format(name="f", parameters="K, y, lam"), 'kc.check("svc_fit", f)', "6 * 7"],
    "slip": [
        "kc.exercises.faulty_line.SECONDS = 30  # the machine may be busy",
        SLIP,
        'kc.check("ridge_objective", ridge_objective)',
    ],
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("work")
    for name, cells in NOTEBOOKS.items():
        notebook = new_notebook(
            cells=list(map(new_code_cell, [SETUP, *cells])), metadata={"kernelspec": KERNEL}
        )
        nbformat.write(notebook, folder / f"{name}.ipynb")
    with jupyterlab(folder) as (page, _):
        yield page, folder


def test_endless_answer_is_stopped_and_the_notebook_goes_on(lab):
    page, _ = lab
    open_notebook(page, "endless.ipynb")
    run_all(page)
    message = page.locator(".kc-message:visible")
    for words in ("all inputs together get 3 s", "Stopped in f, line", "sweep 1"):
        expect(message).to_contain_text(words)
    expect(page.locator(".jp-OutputArea-output:visible").last).to_have_text("42")


def test_interrupt_shows_the_students_line(lab):
    page, folder = lab
    (folder / "started").unlink(missing_ok=True)
    open_notebook(page, "interrupted.ipynb")
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    for _ in range(900):
        if (folder / "started").exists():
            break
        page.wait_for_timeout(100)
    page.wait_for_timeout(200)
    command(page, "notebook:interrupt-kernel")
    output = page.locator(".jp-OutputArea-output:visible")
    expect(output).to_contain_text("Interrupted in f, line", timeout=60_000)
    expect(output).to_contain_text("sweep 1")
    expect(output).not_to_contain_text("kernelcourse")


def test_unknown_slip_gets_its_line(lab):
    page, _ = lab
    open_notebook(page, "slip.ipynb")
    run_all(page)
    expect(page.locator(".kc-message:visible")).to_contain_text(
        "Look at line 3, in ridge_objective: errors = y[:, None] - predictions"
    )
