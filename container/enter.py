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

for name in ("downloaded", "grades"):
    (clone / name).mkdir(exist_ok=True)
    if not (term / name).is_symlink():
        (term / name).symlink_to(clone / name)

# The copies are dated 1970, so one with a later date has been edited here, in JupyterLab.
for path in [path for path in term.glob("solutions/*/*.*") if path.is_file() and path.stat().st_mtime]:
    kept = clone / "grades" / f"edited-{path.stat().st_mtime:.0f}-{path.name}"
    shutil.copy(path, kept)
    print(f"{path.name} was edited in the container. The clone's is used, and the edit is in grades/.")
for name in ("solutions", "notebooks"):
    shutil.rmtree(term / name, ignore_errors=True)
    shutil.copytree(clone / name, term / name)
for path in term.glob("solutions/*/*.*"):
    os.utime(path, (0, 0))
for name in ("nbgrader_config.py", "deadlines.toml"):
    if (clone / name).exists():
        shutil.copy(clone / name, term)
os.execvp(sys.argv[1], sys.argv[1:])
