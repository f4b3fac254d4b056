"""Time our code against a peer's in one run, and print the comparison."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from time import perf_counter


@dataclass(frozen=True)
class Row:
    """One comparison. Times are in seconds; `target` is the least `ratio` that counts as met."""

    work: str
    case: str
    peer: str
    ours_seconds: float
    peer_seconds: float
    target: float

    @property
    def ratio(self) -> float:
        """How many times faster ours is."""
        return self.peer_seconds / self.ours_seconds


def race(
    ours: Callable[[], object],
    peer: Callable[[], object],
    rounds: int = 3,
    seconds: float = 0.3,
    clock: Callable[[], float] = perf_counter,
) -> tuple[float, float]:
    """The best time of each. They take turns, so that a busy machine slows both alike.

    The race lasts at least `rounds` rounds and at least `seconds`.
    """
    best = [math.inf, math.inf]
    finish = perf_counter() + seconds
    while rounds > 0 or perf_counter() < finish:
        for lane, runner in enumerate((ours, peer)):
            start = clock()
            runner()
            best[lane] = min(best[lane], clock() - start)
        rounds -= 1
    return best[0], best[1]


def table(rows: Iterable[Row]) -> None:
    """Print the rows as a Markdown table, marking each that misses its target."""
    print("| work | case | peer | ours (ms) | peer (ms) | speed-up | target | |")
    print("|---|---|---|--:|--:|--:|--:|---|")
    for row in rows:
        print(
            f"| {row.work} | {row.case} | {row.peer} | {1e3 * row.ours_seconds:,.2f} "
            f"| {1e3 * row.peer_seconds:,.2f} | {row.ratio:.2f}x | {row.target:.3g}x "
            f"| {'met' if row.ratio >= row.target else '**missed**'} |",
            flush=True,
        )
