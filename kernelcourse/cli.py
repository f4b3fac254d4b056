"""The `kernelcourse` command. Where `kernelgrade` is installed, it adds the instructors' commands."""

import argparse
import sys
from importlib.util import find_spec
from pathlib import Path

from kernelcourse.start import copy_lessons, open_lab


def start(arguments: argparse.Namespace) -> None:
    copied = copy_lessons(arguments.dir)
    print(f"Your lessons are in {arguments.dir.resolve()} ({len(copied)} files added, none replaced).")
    if not arguments.no_lab:
        open_lab(arguments.dir, arguments.lab_options)


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(prog="kernelcourse", description="A course on kernel methods.")
    commands = root.add_subparsers(required=True, metavar="COMMAND", prog="kernelcourse")

    command = commands.add_parser(
        "start",
        help="copy the lessons into a folder and open JupyterLab there",
        epilog="Other options, such as --port=8890 or --no-browser, go to JupyterLab.",
    )
    command.add_argument("dir", nargs="?", type=Path, default=Path("work"), help="default: work")
    command.add_argument("--no-lab", action="store_true", help="only copy")
    command.set_defaults(run=start)

    if find_spec("kernelgrade"):
        from kernelgrade.cli import add_commands

        add_commands(commands)
    else:
        root.usage = "%(prog)s start [DIR]\nThe instructors' commands come with a clone of the course."
    return root


def main(argv: list[str] | None = None) -> None:
    root = parser()
    arguments, others = root.parse_known_args(argv)
    if others and arguments.run is not start:
        root.error(f"unrecognized arguments: {' '.join(others)}")
    arguments.lab_options = others
    try:
        arguments.run(arguments)
    except (ValueError, OSError) as error:
        sys.exit(f"kernelcourse: {error}")
