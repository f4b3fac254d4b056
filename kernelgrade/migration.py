"""Bring what an earlier release stored up to today's format. A step that is interrupted is taken again."""

import json
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from nbgrader import api
from sqlalchemy import inspect, text

from kernelgrade import lms
from kernelgrade.gradebook import Book
from kernelgrade.intake.attempt import Attempt, Kind
from kernelgrade.intake.download import STAMP, read_stamp
from kernelgrade.intake.examining import as_attempt, examine
from kernelgrade.intake.files import list_files
from kernelgrade.lms.origin import Hints, Origin
from kernelgrade.lms.roster import Roster
from kernelgrade.lms.table import decoded
from kernelgrade.reviews import Review, Reviews, state_of
from kernelgrade.storage import FORMAT, Json, digest, read_json, write_atomically

if TYPE_CHECKING:
    from kernelgrade.course import Course


def migrate(course: "Course", book: Book) -> None:
    path = course.state_folder / "format"
    stored = path.read_text().strip() if path.exists() else "1"
    if stored not in ("1", str(FORMAT)):
        raise ValueError(
            f"{path} gives format {stored}, and this release reads up to {FORMAT}. Update the clone."
        )
    if inspect(book.engine).has_table("kernelcourse_seen"):  # a gradebook may be restored on its own
        _reviews_from_version_1(book)
    if stored == "1":
        _rosters_from_version_1(course)
        _attempts_from_version_1(course)
        write_atomically(path, b"%d\n" % FORMAT)


def _reviews_from_version_1(book: Book) -> None:
    """Version 1 kept a digest of each graded cell, and nbgrader's flag said whether a person had seen it."""
    for notebook_id, stored in book.db.execute(text("SELECT id, digests FROM kernelcourse_seen")).all():
        digests, reviews = json.loads(stored) if isinstance(stored, str) else stored, {}
        for grade in book.db.query(api.Grade).filter_by(notebook_id=notebook_id):
            answer = digests.get(grade.name.removeprefix("check_"), digests.get(grade.name, ""))
            state = state_of(answer, grade.auto_score, grade.max_score, [])
            reviews[grade.name] = vars(
                Review(state, "" if grade.needs_manual_grade else state, grade.manual_score)
            )
        book.db.merge(Reviews(id=notebook_id, cells=reviews))
    book.db.flush()
    book.db.execute(text("DROP TABLE kernelcourse_seen"))
    book.db.commit()


def _rosters_from_version_1(course: "Course") -> None:
    """Version 1 kept only the ids, with the bytes of any that were not UTF-8 left undecoded."""
    path = course.state_folder / "classes.json"
    rosters = {
        lesson: Roster([decoded(student.encode(errors="surrogateescape"))[0] for student in students])
        for lesson, students in read_json(path).items()
    }
    course.save_rosters(rosters)
    path.unlink(missing_ok=True)


def _attempts_from_version_1(course: "Course") -> None:
    """Version 1 kept only the attempt that counted, and described it in origin.json beside it."""
    folders = [course.submitted(*key).parent for key in course.submitted_keys()]
    for folder in folders:
        with suppress(OSError, ValueError):  # through the exchange, a student can plant this file
            match record := json.loads((folder / "origin.json").read_bytes()):
                case {"file": str(), "digest": str(), "problem": str()}:
                    attempt = _attempt_from_version_1(course, folder, record)
                    course.store.attempts += [attempt] * (attempt not in course.store.attempts)
    course.store.save()
    for folder in folders:
        (folder / "origin.json").unlink(missing_ok=True)


def _attempt_from_version_1(course: "Course", folder: Path, record: Json) -> Attempt:
    student, lesson = folder.parent.name, folder.name
    files = {file.path: file for file in list_files(folder)}
    said = lms.origins([record["file"]], Hints(course.lessons, listed=[student])).get(record["file"])
    origin = replace(said or Origin(student), student=student)
    if time := read_stamp(files.get(STAMP)):
        origin = origin if origin.time else origin.at(time)
        course.store.shown[f"{student}/{lesson}"] = {STAMP: str(time)}  # the stamp is ours, not an edit
    if notebook := files.get(f"{lesson}.ipynb"):
        course.store.keep([examined := examine(notebook, origin, course.lessons)])
        return replace(as_attempt([examined], lesson), file=record["file"])
    kind = Kind.WORK if record["file"].lower().endswith(".ipynb") else Kind.OTHER_FILE
    date = datetime.fromtimestamp((folder / "origin.json").stat().st_mtime).isoformat()
    return Attempt(
        lesson,
        origin,
        "",
        date,
        record["file"],
        "",
        kind,
        digest(record["digest"]),
        problem=record["problem"],
    )
