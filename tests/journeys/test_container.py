"""The container's recipe, as far as it goes with no engine: its files make a package that grades."""

import os
import re
import shutil
import sys

import pytest

from tests.course import ROOT
from tests.grading import term
from tests.packing import unpacked_wheel

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="grading needs Linux")


def test_files_of_the_image_grade_a_download_from_the_clone(tmp_path):
    source, volume = tmp_path / "source", tmp_path / "term"
    source.mkdir()
    volume.mkdir()
    sent = re.findall(r"(?m)^!(.+)$", (ROOT / ".dockerignore").read_text())
    for names in re.findall(r"(?m)^COPY (.+) \S+$", (ROOT / "container/Dockerfile").read_text()):
        for name in names.split():
            assert name.split("/")[0] in sent
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(
                ROOT / name, source / name.split("/")[-1]
            )
    site = unpacked_wheel(source, tmp_path / "site-packages")

    clone = term.new_course(tmp_path / "clone")
    term.save(clone / "downloaded", {"week/ann/a.ipynb": term.writer()})
    env = {"PYTHONPATH": str(site), "CLONE": str(clone)}
    enter = sys.executable, source / "enter.py"
    term.run(volume, *enter, *term.GRADE, "downloaded/week", env=env)
    term.change_master(volume, lambda master: master.cells.pop())
    assert term.run(volume, *enter, *term.MARKING, env=env).count("was edited") == 1
    assert len(list(clone.glob("grades/edited-*.ipynb"))) == 1
    assert term.rows(clone)["ann"]["auto_score"] == "7"
    assert "It stays a line." in (clone / "grades/marking/instructor.html").read_text("utf-8")
    assert (volume / "gradebook.db").exists() and not (volume / "solutions").is_symlink()
    assert set(os.listdir(clone)) == {"solutions", "notebooks", "nbgrader_config.py", "downloaded", "grades"}
