"""A JupyterHub for one class on one Linux machine. Root runs a copy of this folder: see docs/hub.md."""

import os
import pwd
import shutil
import sys
from pathlib import Path

from jupyterhub.spawner import Spawner
from tornado.web import RedirectHandler

HERE = Path(__file__).resolve().parent
instructor, *students = (HERE / "users.txt").read_text().split()


def home(name: str) -> Path:
    return Path(pwd.getpwnam(name).pw_dir)


def make_folder(path: str, owner: str, mode: int) -> None:
    (HERE / path).mkdir(exist_ok=True)
    shutil.chown(HERE / path, owner, pwd.getpwnam(owner).pw_gid)
    (HERE / path).chmod(mode)


# Made before anyone logs in. nbgrader wants the exchange writable by all; the sticky bit stops one user
# from moving another's folder. Students can list neither inbound nor feedback, where names are random.
make_folder("state", "root", 0o700)
make_folder("exchange", "root", 0o1777)
make_folder("exchange/kernelcourse", instructor, 0o755)
make_folder("exchange/kernelcourse/outbound", instructor, 0o755)
make_folder("exchange/kernelcourse/inbound", instructor, 0o3733)
make_folder("exchange/kernelcourse/feedback", instructor, 0o711)

for name in [instructor, *students]:
    if home(name).stat().st_mode & 0o077:
        sys.exit(f"Other users can look into {home(name)}. Run: chmod 700 {home(name)}")


def prepare(spawner: Spawner) -> None:
    """Point the server at the settings for its user's role.

    JupyterHub forbids frames, to keep users' pages apart, so the instructor's Formgrader gets its own tab.
    """
    name = spawner.user.name
    folders = ["instructor" if name == instructor else "students", "everyone"]
    spawner.default_url = "/lab" if name == instructor else "/lab/tree/start-here.ipynb"
    spawner.environment = {
        "JUPYTER_CONFIG_PATH": os.pathsep.join(str(HERE / folder) for folder in folders),
        "JUPYTER_RUNTIME_DIR": f"{home(name)}/.jupyter/run",  # a socket's path must be short
        "OPENBLAS_NUM_THREADS": "1",  # the class shares the processors
        "PATH": f"{sys.prefix}/bin:/usr/local/bin:/usr/bin:/bin",
    }


c = get_config()  # noqa: F821
c.JupyterHub.bind_url = "http://127.0.0.1:8000"
c.JupyterHub.cookie_secret_file = str(HERE / "state/cookie_secret")
c.JupyterHub.db_url = f"sqlite:///{HERE}/state/jupyterhub.sqlite"
# Formgrader's links to lessons leave out /user/NAME, so they reach the hub. Send them on to JupyterLab.
to_lab = {"url": "/hub/user-redirect/lab/tree/{0}", "permanent": False}
c.JupyterHub.extra_handlers = [(r"/(?:tree|notebooks)/(.*)", RedirectHandler, to_lab)]
c.ConfigurableHTTPProxy.pid_file = str(HERE / "state/proxy.pid")
c.Authenticator.allowed_users = {instructor, *students}
c.Authenticator.allow_existing_users = False  # whoever leaves users.txt can no longer log in
c.Spawner.cmd = [f"{sys.prefix}/bin/jupyterhub-singleuser"]
c.Spawner.pre_spawn_hook = prepare
c.Spawner.http_timeout = 120  # a whole class may log in at once
