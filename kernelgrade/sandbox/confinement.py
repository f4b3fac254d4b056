"""Shut the calling process in, for good: Landlock for files, and a list of allowed system calls for the rest.

Neither needs privileges or user namespaces, so this works in containers too.
"""

import ctypes
import errno
import os
import resource
import signal
import struct
import sys
from functools import cache
from pathlib import Path

from kernelcourse.lessons import PACKAGE

MEMORY = 2 << 30
FILE_SIZE = 64 << 20

# Nothing here starts a process, opens a socket, signals, makes a folder or link, or changes a file's mode.
CALLS = """
read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2 ftruncate fsync
stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64 getcwd chdir
unlink unlinkat rename renameat renameat2 brk mmap munmap mremap mprotect madvise
futex set_robust_list rseq sched_yield sched_getaffinity poll ppoll select pselect6 pause
rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall setitimer alarm
clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
getpid getppid gettid getuid geteuid getgid getegid getrandom uname sysinfo exit exit_group
"""
ALL_BITS, CLONE_THREAD = 2**64 - 1, 0x10000
# Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
OPENINGS = [(os.O_TRUNC, 0), (3, os.O_WRONLY), (3, os.O_RDWR)]
CALLS_IF = [  # (call, argument, mask, value): allowed if argument & mask == value
    ("clone", 0, CLONE_THREAD, CLONE_THREAD),
    ("prlimit64", 2, ALL_BITS, 0),  # to read a limit
    *(("fcntl", 1, ALL_BITS, command) for command in (0, 1, 2, 3, 4, 1030)),  # to copy, and for flags
    *(("openat", 2, *flags) for flags in OPENINGS),
]
ALLOW, REFUSE, MASKED_EQUAL = 0x7FFF0000, 0x50000, 7
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
WRITE, READ, LIST, REMOVE, CREATE, EVERYTHING = 1 << 1, 1 << 2, 1 << 3, 1 << 5, 1 << 8, (1 << 13) - 1
SET_PDEATHSIG, SET_NO_NEW_PRIVS, CAPABILITY_VERSION = 1, 38, 0x20080522


def confine(scratch: str, lessons: list[Path]) -> None:
    """From here on it can read Python, its libraries, the package and `lessons`, and write in `scratch`."""
    if sys.platform != "linux":
        raise OSError("it needs Linux")
    libc, (seccomp, calls) = ctypes.CDLL(None, use_errno=True), call_filter()
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    _limit(resource.RLIMIT_AS, in_use + MEMORY)
    _limit(resource.RLIMIT_FSIZE, FILE_SIZE)
    _limit(resource.RLIMIT_NOFILE, 32)
    _limit(resource.RLIMIT_CORE, 0)
    _must("prctl", libc.prctl(SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0))
    _must("prctl", libc.prctl(SET_NO_NEW_PRIVS, 1, 0, 0, 0))

    rules = _must("Landlock", libc.syscall(CREATE_RULESET, struct.pack("Q", EVERYTHING), 8, 0))
    given = [(str(folder), READ | LIST) for folder in lessons]
    for path, rights in [*open_paths(), *given, (scratch, READ | LIST | WRITE | CREATE | REMOVE)]:
        handle = os.open(path, os.O_PATH)
        _must("Landlock", libc.syscall(ADD_RULE, rules, 1, struct.pack("=Qi", rights, handle), 0))
        os.close(handle)
    _must("Landlock", libc.syscall(RESTRICT_SELF, rules, 0))
    os.close(rules)

    _must("capset", libc.capset(struct.pack("Ii", CAPABILITY_VERSION, 0), bytes(24)))
    _must("seccomp", seccomp.seccomp_load(calls))


def lower_limits() -> list[str]:
    """A sentence for each limit of the user's shell that leaves a job less room than is meant."""
    meant = [
        ("-v", resource.RLIMIT_AS, 2 * MEMORY, "memory"),
        ("-f", resource.RLIMIT_FSIZE, FILE_SIZE, "a file"),
    ]
    return [
        f"`ulimit {option}` limits {what} to {inherited >> 20} MB, which some notebooks may exceed."
        for option, limit, enough, what in meant
        if 0 <= (inherited := resource.getrlimit(limit)[0]) < enough
    ]


def _limit(limit: int, most: int) -> None:
    """Set a limit for good. One that is lower already stays, since a process cannot raise its own."""
    inherited = resource.getrlimit(limit)[0]
    most = most if inherited == resource.RLIM_INFINITY else min(most, inherited)
    resource.setrlimit(limit, (most, most))


@cache
def open_paths() -> list[tuple[str, int]]:
    """Of the course's folder, that leaves only the package and the libraries in .venv."""
    libraries = [
        f"{top}/{lib}" for top in ("", "/usr", sys.prefix, sys.base_prefix) for lib in ("lib", "lib64")
    ]
    packages = [*(path for path in sys.path if path.endswith("-packages")), str(PACKAGE)]
    paths = dict.fromkeys([*libraries, *packages, "/usr/share/fonts", "/usr/share/zoneinfo"], READ | LIST)
    paths |= {"/etc/ld.so.cache": READ, "/dev/urandom": READ, "/dev/null": READ | WRITE}
    return [(path, rights) for path, rights in paths.items() if os.path.exists(path)]


@cache
def call_filter() -> tuple[ctypes.CDLL, ctypes.c_void_p]:
    """libseccomp, and a filter for it to load. It knows each processor's numbers for the calls."""
    seccomp = ctypes.CDLL("libseccomp.so.2", use_errno=True)
    seccomp.seccomp_init.restype = ctypes.c_void_p
    calls = ctypes.c_void_p(seccomp.seccomp_init(REFUSE | errno.EACCES))

    def add(action: int, name: str, condition: bytes = b"") -> None:
        number = seccomp.seccomp_syscall_resolve_name(name.encode())
        _must(name, seccomp.seccomp_rule_add_array(calls, action, number, bool(condition), condition))

    for name in CALLS.split():
        add(ALLOW, name)
    for name, argument, mask, value in CALLS_IF:
        add(ALLOW, name, struct.pack("IIQQ", argument, MASKED_EQUAL, mask, value))
    add(REFUSE | errno.ENOSYS, "clone3")  # its flags cannot be seen; on this error, threads use clone
    return seccomp, calls


def _must(what: str, result: int) -> int:
    if result < 0:
        raise OSError(f"{what} failed: {os.strerror(ctypes.get_errno() or -result)}")
    return result
