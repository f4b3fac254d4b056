"""Bring the term's folder up to date from the clone, and then run a command there.

The clone is a shared mount, on which Landlock's grants may not hold. So the lessons are copied to the term's
own volume, where the gradebook lives too. Only downloaded/ and grades/ stay shared: no job reads them.
"""

import os
import shutil
import sys
from pathlib import Path

clone, term = Path(os.environ.get("CLONE", "/clone")), Path.cwd()
if not (clone / "solutions").is_dir() or clone.samefile(term):
    sys.exit(f"{clone} must be the clone. Start this with `docker compose run`, in the clone.")

shutil.rmtree(term / "solutions", ignore_errors=True)
shutil.copytree(clone / "solutions", term / "solutions")
for name in ("nbgrader_config.py", "deadlines.toml"):
    if (clone / name).exists():
        shutil.copy(clone / name, term)
for name in ("downloaded", "grades"):
    (clone / name).mkdir(exist_ok=True)
    if not (term / name).is_symlink():
        (term / name).symlink_to(clone / name)
os.execvp(sys.argv[1], sys.argv[1:])
