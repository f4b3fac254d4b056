"""From a key press on a slider to the new picture on the screen, in JupyterLab in Chromium."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from benchmarks.timing import Row, table
from tests.lab import CHROMIUM, jupyterlab, open_notebook, run_all

SETUP = """from ipywidgets import interact
from matplotlib.pyplot import show
from benchmarks import peers
from kernelcourse.widgets import lesson05, lesson11
from kernelcourse.widgets.live import log_slider
def usual(draw, value):
    interact(lambda lam: draw(lam) or show(), lam=log_slider("λ", 1e-4, 1, value))"""
PAIRS = {
    "curve": ("lesson05.kernel_ridge()", "usual(peers.curve, 0.01)"),
    "map": ("lesson11.boundary()", "usual(peers.plane, 0.003)"),
}
# The clock runs in the page: from the key's event to the first frame after the new picture is decoded.
WATCH = """cell => {
    const old = cell.querySelector("img").src;
    window.latency = new Promise(resolve => document.addEventListener("keydown", key => {
        const observer = new MutationObserver(async () => {
            const image = cell.querySelector("img");
            if (!image || image.src === old) return;
            observer.disconnect();
            await image.decode();
            requestAnimationFrame(() => resolve((performance.now() - key.timeStamp) / 1000));
        });
        observer.observe(cell, {subtree: true, childList: true, attributes: true});
    }, {capture: true, once: true}));
}"""


def latencies(page, cell, presses: int = 10) -> Iterator[float]:
    cell.locator("img").first.scroll_into_view_if_needed()
    for key in ["ArrowRight"] * (presses // 2) + ["ArrowLeft"] * (presses // 2):
        page.wait_for_timeout(200)
        cell.evaluate(WATCH)
        cell.locator(".noUi-handle").first.press(key)
        yield page.evaluate("window.latency")


def rows() -> Iterator[Row]:
    if not CHROMIUM:
        raise SystemExit("The browser benchmark needs chromium on PATH, or its path in CHROMIUM.")
    sources = [SETUP, *(source for pair in PAIRS.values() for source in pair)]
    with tempfile.TemporaryDirectory() as folder:
        notebook = new_notebook(cells=list(map(new_code_cell, sources)))
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, Path(folder, "race.ipynb"))
        with jupyterlab(folder) as (page, _):
            open_notebook(page, "race.ipynb")
            run_all(page)
            for kind, pair in PAIRS.items():
                cells = [page.locator(".jp-CodeCell").nth(sources.index(source)) for source in pair]
                rounds = [[list(latencies(page, cell)) for cell in cells] for _ in range(3)]
                ours, peer = (
                    median(t for times in lane for t in times) for lane in zip(*rounds, strict=True)
                )
                yield Row("key press to picture", kind, "interact", ours, peer, 2)


if __name__ == "__main__":
    table(rows())
