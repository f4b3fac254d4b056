"""A person's name, in the two parts that nbgrader keeps."""

from typing import NamedTuple


class Name(NamedTuple):
    first: str = ""
    last: str = ""

    @classmethod
    def read(cls, text: str) -> "Name":
        """From "Ant, Ann" or "Ann Ant". The second form comes back unchanged, wherever it is cut."""
        last, comma, first = text.partition(",")
        if not comma:
            first, _, last = text.rpartition(" ")
        return cls(first.strip(), last.strip())

    def __str__(self) -> str:
        return f"{self.first} {self.last}".strip()
