"""`kernelcourse marking`: write each marker's page and CSV, or load the CSVs that come back."""

import re
from argparse import Namespace
from pathlib import Path

from kernelgrade.authoring.masters import masters
from kernelgrade.command import say
from kernelgrade.course import Course
from kernelgrade.gradebook import Book
from kernelgrade.intake.submitted import former_owners
from kernelgrade.marking.answers import Answer, written_answers
from kernelgrade.marking.files import as_csv, as_page, read_csv
from kernelgrade.marking.ledger import INSTRUCTOR, Marking
from kernelgrade.marking.loading import Loader
from kernelgrade.marking.sharing import shares
from kernelgrade.storage import digest, write_atomically

MARKER = re.compile(r"\w([\w .'-]{0,38}\w)?")


def marking(options: Namespace) -> None:
    course, folder = Course(Path.cwd()), options.out / "marking"
    lessons = masters(course.root, [options.lesson] if options.lesson else [])
    with course.opened() as book:
        answers = [it for path in lessons for it in written_answers(course, book, course.lessons[path.stem])]
        if not answers:
            raise ValueError("no written answer has been graded yet. Run `kernelcourse grade` first.")
        if options.load:
            _load(course, book, answers, options.load, options.overrule, folder)
        else:
            _hand_out(course, book, answers, options.split or [INSTRUCTOR], folder)


def _hand_out(course: Course, book: Book, answers: list[Answer], markers: list[str], folder: Path) -> None:
    for marker in markers:
        if not MARKER.fullmatch(marker):
            raise ValueError(
                f"--split: {marker!r} cannot name a file. Use up to 40 letters, digits and spaces."
            )
    if len({marker.casefold() for marker in markers}) < len(markers):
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


def _load(
    course: Course, book: Book, answers: list[Answer], paths: list[Path], overrule: bool, folder: Path
) -> None:
    for path in paths:
        if not path.is_file():
            raise ValueError(f"there is no file {path}")
    files = [(path, read_csv(path)) for path in sorted(paths, key=lambda path: path.stat().st_mtime_ns)]
    by_key = {answer.key: answer for answer in answers}
    for (student, lesson), owner in former_owners(course).items():
        by_key |= {(student, *it.key[1:]): it for it in answers if it.key[:2] == (owner, lesson)}
    loader = Loader(book, by_key, overrule)
    for path, rows in files:
        marker = _marker_of(path, [page.stem for page in folder.glob("*.html")])
        write_atomically(_copy_of(course, path), path.read_bytes())
        filled, new = sum(bool(row.points) for row in rows), loader.load(marker, rows)
        say([f"{path.name}, by {marker}: {filled} of {len(rows)} marked, {new} new."])
    say([*loader.changes, *loader.problems])
    say([f"{len(_waiting(book, answers))} left to mark. Grade again to update the sheet and feedback."])
    if loader.problems:
        advice = " To settle a disagreement, use Formgrader, or load the right file again with --overrule."
        raise ValueError(f"the rows above need you, and the rest are loaded.{advice * loader.has_disputes}")


def _marker_of(path: Path, known: list[str]) -> str:
    """The marker whose name is in the file's, as in "Ann (1).csv" or "ann_done.csv", or else the file's."""
    stem = re.sub(r" ?\(\d+\)$", "", path.stem)
    named = [name for name in known if re.search(rf"(?i)(?<![^\W_]){re.escape(name)}(?![^\W_])", stem)]
    return max(named, key=len, default=stem)


def _copy_of(course: Course, path: Path) -> Path:
    return course.state_folder / "marking" / f"{digest(path.read_bytes())}.csv"
