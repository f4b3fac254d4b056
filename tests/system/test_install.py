"""Each way of installing ends with a student who passes a check, with no network."""

import os
import re
import shutil
import sys
import tarfile
from zipfile import ZipFile

import pytest

from tests.course import LESSONS, ROOT
from tests.packing import PRIVATE, clone, used_clone
from tests.system.commands import run


@pytest.fixture
def pip(environment):
    installed = re.findall(r"(?m)^kernelcourse[\w-]*", run(environment / "pip", "list", "--format=freeze"))
    run(environment / "pip", "uninstall", "--yes", "kernelcourse", *installed)
    return environment / "pip"


def study_offline(programs, folder):
    """Return the lessons that the student was given."""
    folder.mkdir(exist_ok=True)
    student = [sys.executable, "-m", "tests.system.student", programs / "kernelcourse", folder]
    assert "ridge_weights: correct" in run("unshare", "--net", *student, cwd=ROOT)
    return sorted(path.stem for path in folder.glob("work/[!.]*/*.ipynb"))


def test_wheel_and_sdist(place, environment, pip):
    source = used_clone(place / "used")
    run(environment / "hatchling", "build", cwd=source)
    (wheel,), (sdist,) = source.glob("dist/*.whl"), source.glob("dist/*.tar.gz")
    with ZipFile(wheel) as archive:
        assert not [name for name in archive.namelist() if PRIVATE.search(archive.read(name))]
    with tarfile.open(sdist) as archive:
        assert not [file.name for file in archive if PRIVATE.search(archive.extractfile(file).read())]
        assert any(name.endswith("/hatch_build.py") for name in archive.getnames())
    run(pip, "install", wheel)
    shutil.rmtree(source)
    assert study_offline(environment, place / "wheel") == LESSONS


@pytest.mark.parametrize("target", ["wheel", "sdist"])
def test_a_typed_answer_is_not_packed(tmp_path, environment, target):
    notebook = clone(tmp_path) / "notebooks" / LESSONS[0] / f"{LESSONS[0]}.ipynb"
    notebook.write_bytes(notebook.read_bytes().replace(b"raise NotImplementedError()", b"return 0", 1))
    printed = run(environment / "hatchling", "build", "--target", target, cwd=tmp_path, fails=True)
    assert f"someone has typed in {notebook}" in printed
    assert not list(tmp_path.glob("dist/*"))


def test_git(place, environment, pip):
    run("git", "clone", ROOT, place / "git clone")
    run(pip, "install", f"git+{(place / 'git clone').as_uri()}")
    shutil.rmtree(place / "git clone")
    assert study_offline(environment, place / "git") == LESSONS


def test_handout_by_its_readme(place, environment, pip):
    for lesson in "12":
        run(
            sys.executable,
            "-m",
            "kernelcourse",
            "handout",
            lesson,
            "--out",
            place / f"{lesson}.zip",
            cwd=ROOT,
        )
    shutil.unpack_archive(place / "1.zip", place)
    folder = place / "kernelcourse"
    readme = (folder / "README.md").read_text("utf-8")
    make, install, start = re.findall(r"(?m)^    (.+)$", readme)
    assert make == "python3 -m venv .venv"  # the fixture has done this
    run(install, shell=True, cwd=folder)
    assert start == ".venv/bin/kernelcourse start"
    assert study_offline(environment, folder) == LESSONS[:1]

    run(pip, "install", place / "2.zip")
    run(f"{start} --no-lab", shell=True, cwd=folder)
    assert sorted(path.stem for path in folder.glob("work/[0-9]*/*.ipynb")) == LESSONS[:2]
    both = "import kernelcourse as kc; from kernelcourse.widgets import lesson01, lesson02; "
    both += "print(kc.check('ridge_weights', max), kc.check('count_monomials', max))"
    assert run(environment / "python", "-P", "-c", both, cwd=place).count("not yet") == 2


@pytest.mark.skipif(
    not os.environ.get("MICROMAMBA"), reason="it takes minutes: set MICROMAMBA to the program"
)
def test_environment_yml(place):
    shutil.copy(ROOT / "environment.yml", source := clone(place / "conda clone"))
    create = [os.environ["MICROMAMBA"], "create", "--yes", "--file", "environment.yml"]
    run(*create, "--prefix", place / "conda env", cwd=source)
    assert study_offline(place / "conda env/bin", place / "conda") == LESSONS
