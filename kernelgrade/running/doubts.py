"""Decide whether points that a test did not give might have been earned on the student's computer."""

from functools import cached_property

from kernelgrade.notebook import Notebook
from kernelgrade.running.execution import Execution
from kernelgrade.running.names import Dependencies, names_in
from kernelgrade.running.session import Trouble
from kernelgrade.running.slots import Slot

FOREIGN = ("machine", "syntax", "stopped")
"""The kinds of trouble that another Python, other libraries or a faster computer might not have had."""


class Doubts:
    def __init__(self, notebook: Notebook, execution: Execution) -> None:
        self.notebook, self.execution = notebook, execution

    def about(self, test: Slot) -> str:
        """The reason to doubt the score of a test that lost points, if there is one."""
        assert test.part
        name = test.part.exercise
        if name and (failed := [a.check for a in self.execution.answers[name] if a.check.result is None]):
            return failed[0].troubles[0].summary
        if trouble := self.trouble_behind(test):
            return trouble.summary
        if name and any(answer.check.fails_only_unseen for answer in self.execution.answers[name]):
            return "it passes on the notebook's inputs, and fails on others"
        if self.is_below_saved(test):
            saved = self.notebook.saved_share(name or "") * test.part.points
            return f"the check that the student saved gives more ({saved:g} of {test.part.points:g})"
        return ""

    def is_below_saved(self, test: Slot) -> bool:
        return self.notebook.saved_share(test.checks or "") > self.execution.share(test) + 1e-3

    def trouble_behind(self, test: Slot) -> Trouble | None:
        """A foreign trouble in the test itself, or in a statement that it depends on."""
        if name := test.checks:
            own = [trouble for answer in self.execution.answers[name] for trouble in answer.check.troubles]
            lacks_name, start = self.execution.best(name).has_trouble("name"), {name}
        else:
            own = self.execution.runs[test].troubles if test in self.execution.runs else []
            lacks_name, start = any(t.kind == "name" for t in own), set(names_in(test.cell.source).mentioned)
        if direct := self._foreign(own):
            return direct[0]
        if not (causes := self._foreign(self.execution.troubles)):
            return self._caught_import(own) if lacks_name else None
        needed = self._dependencies.needed_by(start)
        felt = [
            t for t in self.execution.troubles if needed & self._dependencies.set_by(names_in(t.statement))
        ]
        if felt or lacks_name:  # one failure leads to another, and a failed `import *` names nothing
            return next((trouble for trouble in felt if trouble in causes), causes[0])
        return None

    def _caught_import(self, troubles: list[Trouble]) -> Trouble | None:
        """The lack of a name that the notebook imports, as after `try: import torch`."""
        imported = {name for names in self._dependencies.statements for name in names.imported}
        lacking = [
            t for t in troubles if t.kind == "name" and any(f"'{name}'" in t.summary for name in imported)
        ]
        return next((trouble for trouble in lacking if not self.notebook.shows(trouble.summary)), None)

    def _foreign(self, troubles: list[Trouble]) -> list[Trouble]:
        """Those that may be this machine's own: the student's saved outputs do not show them."""
        return [
            t for t in troubles if t.kind in FOREIGN and not self.notebook.shows(t.summary.split(" (")[0])
        ]

    @cached_property
    def _dependencies(self) -> Dependencies:
        return Dependencies(slot.cell.source for slot in self.execution.runs if slot.role != "test")
