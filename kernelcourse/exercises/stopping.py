"""Stop code that runs for too long. It uses no signals, so it works on Windows and in any thread."""

import ctypes
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

PATIENCE = 0.05
"""Seconds between looks at the clock, and between attempts to stop code that has caught the first one."""


class TooSlow(BaseException):
    """Raised inside code whose time is up. Like KeyboardInterrupt, it passes `except Exception`."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise TooSlow in the block once it has had this much processor time."""
    thread, start, is_over = threading.get_ident(), time.process_time(), threading.Event()

    def watch() -> None:
        while not is_over.wait(PATIENCE):
            if time.process_time() - start > seconds:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(TooSlow))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        is_over.set()
