"""Stop code that runs for too long. It uses no signals, so it works on Windows and in any thread."""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter, process_time

TICK = 0.02
"""Seconds between looks at the clock."""
NAP = 0.5
"""Code counts as asleep once it has hardly computed for this long."""
GRACE = 0.1
"""Seconds that stopped code has to wind up. If it has caught the exception and gone on, it gets another."""


class TooSlow(BaseException):
    """Raised inside code whose time is up. Like KeyboardInterrupt, it passes `except Exception`."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise TooSlow in the block once it has computed or slept for this long. Catch it around the block.

    Waiting for a busy processor does not count. A single call of compiled code is allowed to finish.
    """
    thread, lock, wake = ctypes.c_ulong(threading.get_ident()), threading.Lock(), threading.Event()
    raise_in, is_running = ctypes.pythonapi.PyThreadState_SetAsyncExc, True

    def watch() -> None:
        left, idle, wall, processor = seconds, 0.0, perf_counter(), process_time()
        while is_running and not wake.wait(TICK):
            passed, computed = perf_counter() - wall, process_time() - processor
            wall, processor = wall + passed, processor + computed
            left -= min(passed, computed)  # several threads compute more than passes
            idle = idle + TICK if computed < TICK / 10 else 0.0
            if idle > NAP:
                left, idle = left - idle, 0.0
            with lock:
                if is_running and left < 0:
                    raise_in(thread, ctypes.py_object(TooSlow))
                    left = GRACE

    try:
        threading.Thread(target=watch, daemon=True).start()
        yield
    finally:
        is_running = False
        with lock:  # a TooSlow that is on its way arrives here at the latest
            wake.set()
