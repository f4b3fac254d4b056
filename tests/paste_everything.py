"""Try every function of an installed package as an answer to every exercise, and print any that earns marks.

A lesson's functions are tried as if pasted into a notebook, where no watch for ready-made code can know them.
"""

import inspect
import pkgutil
from importlib import import_module
from types import FunctionType

import kernelcourse as kc
from kernelcourse.exercises.calling import run
from kernelcourse.exercises.recording import read_recording, recorded_names
from kernelcourse.lessons import lesson_folders, load_module

PROGRAMS = (".__main__", ".cli", ".start")  # which would launch JupyterLab


def own_functions(module):
    return [it for it in vars(module).values() if inspect.isfunction(it) and it.__module__ == module.__name__]


def pasted(module):
    names = vars(module) | {"__name__": "__main__"}
    for it in own_functions(module):
        names[it.__name__] = FunctionType(it.__code__, names, it.__name__, it.__defaults__, it.__closure__)
        # A figure is no answer, and is slow to draw.
        if getattr(it.__annotations__.get("return"), "__name__", "") not in ("Live", "Still"):
            yield names[it.__name__]


def takes(function, arguments):
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        return False
    return True


modules = [
    it.name for it in pkgutil.walk_packages(kc.__path__, "kernelcourse.") if not it.name.endswith(PROGRAMS)
]
functions = [it for name in modules for it in own_functions(import_module(name))]
for folder in lesson_folders():
    functions += [it for path in folder.glob("*.py") for it in pasted(load_module(folder, path.stem))]
functions = [it for it in functions if it is not kc.models.sweeps]  # its result has no end
recordings = [read_recording(folder, name) for folder in lesson_folders() for name in recorded_names(folder)]
print(kc.__file__, len(functions), len(recordings))
for recording in recordings:
    exercise, first = recording.exercise, recording.cases[0]
    for function in (it for it in functions if takes(it, first.arguments)):
        fault = first.fault(run(exercise, function, first.arguments))
        if (fault is None or fault.score) and kc.check(exercise.name, function).score:
            print(exercise.name, function.__name__)
