"""`kernelcourse marking`: write each marker's page and CSV, or load the CSVs that come back."""

import os
import re
from argparse import Namespace
from pathlib import Path

from kernelgrade.authoring.masters import masters
from kernelgrade.command import say
from kernelgrade.course import Course
from kernelgrade.gradebook import Book
from kernelgrade.intake.submitted import former_owners
from kernelgrade.lms.roster import words
from kernelgrade.marking.answers import Answer, written_answers
from kernelgrade.marking.files import as_csv, as_page, read_csv
from kernelgrade.marking.ledger import INSTRUCTOR, Marking
from kernelgrade.marking.loading import Loader
from kernelgrade.marking.sharing import shares
from kernelgrade.storage import digest, write_atomically

MARKER = re.compile(r"\w([\w .'-]{0,38}\w)?")


def marking(options: Namespace) -> None:
    course, folder = Course(Path.cwd()), options.out / "marking"
    lessons = masters(course.root, [options.lesson] if options.lesson and not options.load else [])
    with course.opened() as book:
        answers = [it for path in lessons for it in written_answers(course, book, course.lessons[path.stem])]
        if not answers:
            raise ValueError("no written answer has been graded yet. Run `kernelcourse grade` first.")
        if options.load:
            _load(course, book, answers, options, folder)
        else:
            _hand_out(course, book, answers, options.split or [INSTRUCTOR], folder)


def _hand_out(course: Course, book: Book, answers: list[Answer], markers: list[str], folder: Path) -> None:
    for marker in markers:
        if not MARKER.fullmatch(marker):
            raise ValueError(
                f"--split: {marker!r} cannot name a file. Use up to 40 letters, digits and spaces."
            )
    if len({_words(marker) for marker in markers}) < len(markers):
        raise ValueError("--split: each marker needs a name of their own.")
    waiting = _waiting(book, answers)
    if not waiting:
        return say(["Nothing is left to mark."])
    held = _held(course, markers, folder)
    for marker, own in shares(waiting, markers, held).items():
        write_atomically(folder / f"{marker}.html", as_page(marker, own))
        write_atomically(folder / f"{marker}.csv", as_csv(own))
        questions = ", ".join(dict.fromkeys(answer.part.name for answer in own))
        say([f"{folder / marker}.html: {len(own)} to mark{questions and f' ({questions})'}"])
    say(["Mark in the page and save, or fill in the CSV beside it. Then: kernelcourse marking --load FILE"])


def _waiting(book: Book, answers: list[Answer]) -> list[Answer]:
    """The answers that have no mark, or have changed since. One that markers disagree on has two."""
    disputed = {(it.notebook_id, it.question, it.answer) for it in book.db.query(Marking) if it.is_in_dispute}
    return [
        it
        for it in answers
        if it.grade.needs_manual_grade and (it.grade.notebook_id, it.part.name, it.tag) not in disputed
        if not it.cell.finding.is_blank or it.grade.manual_score is not None
    ]


def _held(course: Course, markers: list[str], folder: Path) -> dict[tuple, str]:
    """Who has each answer already, unless a marker is new. Refuses to overwrite marks that are not loaded."""
    paths = {marker: path for marker in markers if (path := folder / f"{marker}.csv").exists()}
    held: dict[tuple, str] = {}
    for marker, path in sorted(paths.items(), key=lambda item: item[1].stat().st_mtime_ns):
        rows = read_csv(path)
        if any(row.is_filled for row in rows) and not _copy_of(course, path).exists():
            raise ValueError(f"{path} has marks that are not loaded. Load it with --load, or move it away.")
        held |= {row.key: marker for row in rows}
    return held if len(paths) == len(markers) else {}


def _load(course: Course, book: Book, answers: list[Answer], options: Namespace, folder: Path) -> None:
    paths: list[Path] = options.load
    for path in paths:
        if not path.is_file():
            raise ValueError(f"there is no file {path}")
    files = [(path, read_csv(path)) for path in sorted(paths, key=lambda path: path.stat().st_mtime_ns)]
    names = [*(page.stem for page in folder.glob("*.html")), *(it.marker for it in book.db.query(Marking))]
    known = {_words(name): name for name in names}  # one spelling of each, and the ledger's if it has one
    markers = {path: _marker_of(path, options.by, known) for path in paths}
    by_key = {answer.key: answer for answer in answers}
    for (student, lesson), owner in former_owners(course).items():
        by_key |= {(student, *it.key[1:]): it for it in answers if it.key[:2] == (owner, lesson)}
    loader = Loader(book, by_key, options.overrule)
    for path, rows in files:
        later = _keep(course, path)
        filled, new = sum(bool(row.points) for row in rows), loader.load(markers[path], rows, later)
        say([f"{path.name}, by {markers[path]}: {filled} of {len(rows)} marked, {new} new."])
        if rows and not filled:
            say(["  Marks that were given in the page are in the CSV that its Save button makes."])
    say([*loader.changes, *loader.problems])
    say([f"{len(_waiting(book, answers))} left to mark. Grade again to update the sheet and feedback."])
    if loader.problems:
        advice = " To settle a disagreement, use Formgrader, or load the right file again with --overrule."
        raise ValueError(f"the rows above need you, and the rest are loaded.{advice * loader.has_disputes}")


def _marker_of(path: Path, stated: str | None, known: dict[frozenset[str], str]) -> str:
    """The `stated` marker, or the one whose name is in the file's, as in "Zoë (1).csv" or "zoe_done.csv"."""
    if stated:
        return known.get(_words(stated), stated)
    named = [name for name in known if name <= _words(path.stem)]
    fullest = [known[name] for name in named if not any(name < other for other in named)]
    if len(fullest) != 1:
        raise ValueError(
            f"who marked {path.name}? Nothing was loaded. Put one marker's name in the file's "
            f"({', '.join(sorted(known.values())) or 'none is known'}), or load it on its own with --by NAME."
        )
    return fullest[0]


def _words(name: str) -> frozenset[str]:
    """A name's words, without case or accents, or the "(1)" that a browser adds to a second download."""
    return words(re.sub(r"\(\d+\)|\.", " ", name))


def _keep(course: Course, path: Path) -> set[str]:
    """Keep a copy of the file, with its time. Return the digests of the copies that have a later one."""
    copy, saved = _copy_of(course, path), path.stat().st_mtime_ns
    if not copy.exists():
        write_atomically(copy, path.read_bytes())
        os.utime(copy, ns=(saved, saved))
    return {it.stem for it in copy.parent.glob("*.csv") if it.stat().st_mtime_ns > saved}


def _copy_of(course: Course, path: Path) -> Path:
    return course.state_folder / "marking" / f"{digest(path.read_bytes())}.csv"
