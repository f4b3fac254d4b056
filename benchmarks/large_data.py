"""Processor time and peak memory on large data. Run `python -m benchmarks.large_data [--million]`.

Each case runs in a process of its own. "Peak" is that process's largest resident size, and "added" is how
much of it came after the imports and the data. It needs the `resource` module, which Windows lacks.
"""

import argparse
import multiprocessing
import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from time import process_time

import numpy as np

import kernelcourse as kc

KERNEL, LAM, DIMENSIONS, FEATURES = kc.RBF(2.0), 1e-4, 8, 1000
EXACT = {
    "KernelRidge": kc.KernelRidge(KERNEL, LAM),
    "KernelLogistic": kc.KernelLogistic(KERNEL, LAM),
    "SVC": kc.SVC(KERNEL, LAM),
    "SVR": kc.SVR(KERNEL, LAM, 0.1),
}


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def measure(name: str, n: int, queries: int) -> tuple[float, float, float]:
    """Seconds, peak and added megabytes to fit n points or, if there are queries, to predict at them."""
    rng = np.random.default_rng(0)
    X, Z = rng.normal(size=(n, DIMENSIONS)), rng.normal(size=(queries, DIMENSIONS))
    y = np.sign(np.sin(2 * X[:, 0]) + X[:, 1] + 0.3 * rng.normal(size=n))
    if name in EXACT:
        model = EXACT[name]
    elif name == "Nystrom":
        model = kc.Ridge(LAM, kc.Nystrom(KERNEL, X[:FEATURES]))
    else:
        model = kc.Ridge(LAM, kc.FourierFeatures(KERNEL, FEATURES))
    if queries:
        model.fit(X, y)
    before, start = peak_megabytes(), process_time()
    model.predict(Z) if queries else model.fit(X, y)
    return process_time() - start, peak_megabytes(), peak_megabytes() - before


def main(million: bool = False) -> None:
    cases = [(name, 4000, 0) for name in EXACT]
    cases += [("KernelRidge", 500, queries) for queries in (10_000, 1_000_000)]
    sizes = (25_000, 100_000, 1_000_000) if million else (25_000, 100_000)
    cases += [(name, n, 0) for name in ("Nystrom", "FourierFeatures") for n in sizes]
    print("| work | time (s) | peak (MB) | added (MB) | for comparison |\n|---|--:|--:|--:|---|")
    for name, n, queries in cases:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            seconds, peak, added = pool.submit(measure, name, n, queries).result()
        if queries:
            work, whole, entries = f"{name} on {n:,} points, predict {queries:,}", "the result", queries
        elif name in EXACT:
            work, whole, entries = f"{name}, fit {n:,}", "one n × n array", n * n
        else:
            work, whole, entries = f"Ridge, {FEATURES:,} {name}, fit {n:,}", "all of Φ", n * FEATURES
        note = f"{whole} is {8 * entries / 1e6:,.1f} MB"
        print(f"| {work} | {seconds:.2f} | {peak:,.0f} | {added:,.0f} | {note} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time and peak memory on large data.")
    parser.add_argument("--million", action="store_true", help="also fit a million points (a minute or two)")
    main(parser.parse_args().million)
