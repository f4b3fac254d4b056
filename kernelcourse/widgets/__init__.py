"""The mechanism behind live figures. `from kernelcourse.widgets import lesson01` loads a lesson's own."""

from types import ModuleType

from kernelcourse.lessons import lesson_folders, load_module, short_name


def __getattr__(name: str) -> ModuleType:
    for folder in lesson_folders():
        if short_name(folder.name) == name and (folder / "figures.py").exists():
            return load_module(folder, "figures")
    if name.startswith("lesson"):
        raise ImportError(
            f"the figures of {name} are not installed. Install the handout that has that lesson."
        )
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
