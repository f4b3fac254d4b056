"""Every corruption of every master's proof, and sheet 1 in JupyterLab."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.course import read
from tests.lab import jupyterlab, open_notebook, run_all
from tests.proofs.oracle import MASTERS, PROOFS, false_chains, require_failure_at


@pytest.mark.parametrize("name", PROOFS)
def test_every_corruption_fails_at_its_link(name):
    for number, text in false_chains(PROOFS[name], MASTERS[name]):
        require_failure_at(PROOFS[name], number, text)


def test_a_chain_is_typeset_in_jupyterlab(tmp_path):
    cells = {cell.id: cell for cell in read("solutions", "sheet-1").cells}
    kept = [cells[name] for name in ("setup", "prove_v_moves", "check_prove_v_moves")]
    metadata = read("solutions", "sheet-1").metadata
    nbformat.write(nbformat.v4.new_notebook(cells=kept, metadata=metadata), tmp_path / "proof.ipynb")
    with jupyterlab(tmp_path) as (page, _):
        open_notebook(page, "proof.ipynb")
        run_all(page)
        expect(page.locator(".jp-OutputArea td mjx-container")).to_have_count(4)
        expect(page.locator(".jp-OutputArea td", has_text="✓ fact")).to_have_count(3)
