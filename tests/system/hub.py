"""Set up and run a hub as docs/hub.md does, for Unix users who exist only meanwhile."""

import json
import os
import secrets
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.course import ROOT
from tests.lab import NOTEBOOK_SETTINGS, free_port, wait_for_port
from tests.packing import clone
from tests.system.commands import run

# Root imports these once, because other users cannot write the bytecode that pip was told to leave out.
IMPORTS = """import ipykernel.kernelapp, jupyterhub.singleuser, jupyterlab.labapp, nbgrader.apps
import kernelgrade.command, kernelgrade.sandbox.worker
from kernelcourse.widgets import lesson01"""


@dataclass
class User:
    name: str
    password: str

    @property
    def home(self):
        return Path("/home", self.name)

    def run(self, *command, folder=".", fails=False, **variables):
        environment = {"HOME": self.home, "LANG": "C.UTF-8", "PATH": "/usr/bin:/bin", **variables}
        identity = {"user": self.name, "group": self.name, "extra_groups": []}
        return run(*command, cwd=self.home / folder, env=environment, fails=fails, **identity)


@dataclass
class Hub:
    folder: Path
    programs: Path
    instructor: User
    students: list[User]
    url: str = ""

    @property
    def command(self):
        return [self.programs / "jupyterhub", "-f", self.folder / "jupyterhub_config.py"]


@contextmanager
def unix_user(role):
    user = User(f"kc{secrets.token_hex(3)}-{role}", secrets.token_hex())
    run(
        "useradd", "--create-home", "--user-group", "--home-dir", user.home, "-K", "HOME_MODE=0700", user.name
    )
    try:
        run("chpasswd", input=f"{user.name}:{user.password}")
        settings = ".jupyter/lab/user-settings/@jupyterlab/notebook-extension"
        user.run("mkdir", "-p", settings)
        (user.home / settings / "tracker.jupyterlab-settings").write_text(json.dumps(NOTEBOOK_SETTINGS))
        yield user
    finally:
        run("userdel", "--force", "--remove", user.name)


@contextmanager
def running_hub(folder, programs):
    with ExitStack() as stack:
        instructor, *students = users = [stack.enter_context(unix_user(role)) for role in ("tutor", "a", "b")]
        course = clone(instructor.home / "kernelcourse")
        run("chown", "-R", f"{instructor.name}:", course)
        run(programs / "pip", "install", "--no-compile", f"{course}[hub]")
        run(programs / "python", "-P", "-c", IMPORTS)
        shutil.copytree(ROOT / "hub", folder)
        stack.callback(shutil.rmtree, folder)
        (folder / "users.txt").write_text("\n".join(user.name for user in users))

        hub = Hub(folder, programs, instructor, students, f"http://127.0.0.1:{(port := free_port())}")
        options = [
            f"--JupyterHub.bind_url={hub.url}",
            f"--JupyterHub.hub_port={free_port()}",
            f"--ConfigurableHTTPProxy.api_url=http://127.0.0.1:{free_port()}",
            "--Spawner.args=['--LabApp.expose_app_in_browser=True']",
        ]
        variables = os.environ | {"NODE_PATH": "/usr/share/nodejs"}
        process = subprocess.Popen(
            [*hub.command, *options], cwd=folder, env=variables, stdout=subprocess.DEVNULL
        )  # as a service
        stack.callback(process.wait)
        stack.callback(process.terminate)  # the hub then stops its proxy and the users' servers
        wait_for_port(port, process)
        yield hub
