"""How much more memory this process can have. In a container that is less than the computer has free."""

from contextlib import suppress
from pathlib import Path

import psutil

MEMBERSHIP, GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
NAMES = {  # for versions 2 and 1 of Linux's control groups: the limit, the use, and the cache that can go
    "": ("memory.max", "memory.current", "inactive_file"),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
}


def free_memory() -> int:
    """In bytes: the least of what is free, and of the room in each control group that holds this process."""
    room = [psutil.virtual_memory().available]
    with suppress(OSError):  # only Linux has the file
        for line in MEMBERSHIP.read_text().splitlines():
            _, controller, group = line.split(":", 2)
            path = Path(group.lstrip("/"))
            for folder in (path, *path.parents) if controller in NAMES else ():
                with suppress(OSError, ValueError):  # a group may be out of sight, or its limit be "max"
                    room.append(_room(GROUPS / controller / folder, *NAMES[controller]))
    return max(0, min(room))


def _room(group: Path, limit: str, use: str, cache: str) -> int:
    counts = dict(map(str.split, (group / "memory.stat").read_text().splitlines()))
    return int((group / limit).read_text()) - int((group / use).read_text()) + int(counts.get(cache, 0))
