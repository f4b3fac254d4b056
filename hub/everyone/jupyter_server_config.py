"""Settings for every user's server on the hub."""

import os

from kernelcourse.lessons import PACKAGE

c = get_config()  # noqa: F821
load_subconfig(str(PACKAGE / "lab/jupyter_server_config.py"))  # noqa: F821

# Any user of the machine can listen to a kernel's TCP ports. These sockets lie in the user's own home.
c.KernelManager.transport = "ipc"

# When the hub runs as a service, a terminal would be a login shell, whose /etc/profile resets the PATH.
c.ServerApp.terminado_settings = {"shell_command": [os.environ.get("SHELL", "/bin/bash")]}
