import subprocess
import sys

import pytest

from kernelcourse.cli import main
from tests.course import LESSONS


def test_start_copies_the_lessons_and_keeps_edits(tmp_path):
    folder = tmp_path / "mes leçons"
    main(["start", str(folder), "--no-lab"])
    first, second = (folder / lesson / f"{lesson}.ipynb" for lesson in LESSONS[:2])
    first.write_text("my work")
    second.unlink()
    main(["start", str(folder), "--no-lab"])
    assert first.read_text() == "my work"
    assert sorted(path.stem for path in folder.glob("*/*.ipynb")) == LESSONS


def test_start_names_a_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match=r"kernelcourse: .*file"):
        main(["start", str(tmp_path / "file"), "--no-lab"])


def test_import_loads_nothing_heavy():
    code = "import sys, kernelcourse as kc; kc.RBF()([1, 2]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"scipy", "sympy", "matplotlib", "ipywidgets", "nbgrader", "rapidfuzz"} & set(loaded)


def test_start_loads_no_grading_code(tmp_path):
    code = "import sys, kernelcourse.cli; kernelcourse.cli.main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", code, "start", tmp_path, "--no-lab"]
    assert not {"kernelgrade.course", "nbgrader"} & set(subprocess.check_output(command, text=True).split())
