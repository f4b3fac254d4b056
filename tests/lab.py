"""Drive a student's JupyterLab in Chromium."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
# Keep every cell in the page, so that a test can find it without scrolling.
NOTEBOOK_SETTINGS = {"windowingMode": "none", "kernelShutdown": True}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for_port(port, process, seconds=120):
    for _ in range(seconds * 10):
        assert process.poll() is None, "the server stopped"
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise TimeoutError(f"nothing listens on port {port}")


@contextmanager
def browser_page(**options):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1280, "height": 1000}, **options)
        page.set_default_timeout(90_000)
        yield page
        browser.close()


@contextmanager
def jupyterlab(
    folder, command=(sys.executable, "-m", "kernelcourse", "start"), start_page=True, **page_options
):
    """Yield a logged-in page, and the address of a server that `command` started on `folder`."""
    port, token = free_port(), secrets.token_hex()
    with tempfile.TemporaryDirectory() as home:
        settings = Path(home, "lab/user-settings/@jupyterlab/notebook-extension/tracker.jupyterlab-settings")
        settings.parent.mkdir(parents=True)
        settings.write_text(json.dumps(NOTEBOOK_SETTINGS))
        options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}", "--log-level=ERROR"]
        server = subprocess.Popen(
            [*command, str(folder), *options, "--LabApp.expose_app_in_browser=True"],
            env=os.environ
            | {"JUPYTER_CONFIG_DIR": home, "JUPYTER_RUNTIME_DIR": home, "JUPYTER_TOKEN": token},
            stdout=subprocess.DEVNULL,
        )
        try:
            wait_for_port(port, server)
            with browser_page(**page_options) as page:
                page.goto(f"http://127.0.0.1:{port}/?token={token}")
                page.locator(".jp-NotebookPanel:visible" if start_page else ".jp-Launcher").wait_for()
                yield page, f"http://127.0.0.1:{port}"
        finally:
            server.terminate()
            server.wait()


def command(page, name, **arguments):
    page.evaluate(
        "([name, args]) => jupyterapp.commands.execute(name, args).then(() => 0)", [name, arguments]
    )


def wait_for_kernel(page, path):
    page.wait_for_function(
        """path => {
            const panel = jupyterapp.shell.currentWidget;
            const kernel = panel?.context?.path === path && panel.sessionContext.session?.kernel;
            if (kernel?.connectionStatus === "connected" && kernel.status === "unknown") {
                kernel.requestKernelInfo();  // the first report of its status can be lost
            }
            return kernel?.status === "idle";
        }""",
        arg=path,
        polling=100,
    )


def open_notebook(page, path):
    """Close the rest unsaved: a kernel's start can count as a change, which would bring a dialog."""
    page.evaluate("() => [...jupyterapp.shell.widgets('main')].forEach(widget => widget.dispose())")
    command(page, "docmanager:open", path=path)
    wait_for_kernel(page, path)


def run_all(page):
    command(page, "notebook:run-all-cells")
    expect(page.locator(".jp-InputPrompt:visible", has_text="*")).to_have_count(0, timeout=90_000)
