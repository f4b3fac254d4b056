"""Read a time as Moodle and Brightspace write it in English, such as "Jan 14, 2027 803 PM"."""

import re
from contextlib import suppress
from datetime import datetime

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
TIME = re.compile(
    rf"(?:(?P<day>\d\d?)\.? )?\b(?P<month>{'|'.join(MONTHS)})[a-z]*\.?(?: (?P<later_day>\d\d?))?,? "
    r"(?P<year>\d{4}),? (?P<hour>\d\d?)[:_.]?(?P<minute>\d\d)(?::\d\d)? ?(?P<half>[ap]m)?$"
)


def read_time(text: str) -> str:
    """The time in ISO form, or nothing. A date in figures alone is not read: 01/02 may be either month."""
    if match := TIME.search(" ".join(text.lower().split())):
        day, hour = int(match["day"] or match["later_day"] or 0), int(match["hour"])
        if match["half"]:
            hour = hour % 12 + 12 * (match["half"] == "pm")
        month = MONTHS.index(match["month"]) + 1
        with suppress(ValueError):  # there is no such date
            return datetime(int(match["year"]), month, day, hour, int(match["minute"])).isoformat()
    return ""
