"""The `kernelcourse` command. Where `kernelgrade` is installed, it adds the instructors' commands."""

import argparse
import sys
from importlib.util import find_spec
from pathlib import Path

from kernelcourse.start import copy_lessons, open_lab
from kernelcourse.study import progress


def start(arguments: argparse.Namespace) -> None:
    say("\n".join(copy_lessons(arguments.dir)))
    if not arguments.no_lab:
        open_lab(arguments.dir, arguments.lab_options)


def show_progress(arguments: argparse.Namespace) -> None:
    say(repr(progress(arguments.dir or ("work" if Path("work").is_dir() else "."))))


def say(text: str) -> None:
    """Print it, with ? for any character that the console lacks."""
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), flush=True)


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(prog="kernelcourse", description="A course on kernel methods.")
    commands = root.add_subparsers(required=True, metavar="COMMAND", prog="kernelcourse")

    command = commands.add_parser(
        "start",
        help="copy or update the lessons in a folder, and open JupyterLab there",
        epilog="Other options, such as --port=8890 or --no-browser, go to JupyterLab.",
    )
    command.add_argument("dir", nargs="?", type=Path, default=Path("work"), help="default: work")
    command.add_argument("--no-lab", action="store_true", help="only copy and update")
    command.set_defaults(run=start)

    command = commands.add_parser("progress", help="run your saved notebooks afresh, and show their marks")
    command.add_argument("dir", nargs="?", type=Path, help="default: work, or else this folder")
    command.set_defaults(run=show_progress)

    if find_spec("kernelgrade"):
        from kernelgrade.cli import add_commands

        add_commands(commands)
    else:
        root.usage = "%(prog)s {start,progress} [DIR]\nThe instructors' commands come with a clone."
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
