"""The fast solver for the duals of both support vector machines. Read ascent.py first.

Coordinate ascent, in that file, finds the same classifier in a few lines, but needs very many sweeps when λ
is small. This solver moves all the coefficients at once. Written in terms of c, both duals are

    minimise ½cᵀKc − yᵀc + ε‖c‖₁ over lower ≤ c ≤ upper.

K may be singular, so each round adds ½μ‖c − c₀‖², which holds c near the last round's answer c₀; μ shrinks
from round to round (the proximal-point method). The round's answer is the fixed point

    c = respond(r), where r = y + μc₀ − Kc, and respond moves r towards 0 by ε, divides by μ and clips.

`respond` is piecewise linear. Newton's method holds each coefficient that it clips or sets to 0, and solves
a linear system for the few that are free. The duality gap says when to stop.
"""

import numpy as np
from scipy.linalg.blas import dsymv

from kernelcourse.arrays import Array
from kernelcourse.models.base import by_blocks
from kernelcourse.models.linalg import EPS, ROUNDING, solve_shifted

TOLERANCE = 1e-9  # the relative duality gap to aim for
ACCEPTABLE = 1e-3  # and the most to accept, when rounding error puts that out of reach


class Dual:
    """The problem above, for a PSD K, (n, n), and y, lower and upper, each (n,), with lower ≤ 0 ≤ upper."""

    def __init__(self, K: Array, y: Array, epsilon: float, lower: Array, upper: Array) -> None:
        self.K, self.y, self.epsilon = np.ascontiguousarray(K), y, epsilon
        self.lower, self.upper = lower, upper
        self.mu = 0.2 * np.abs(y).max() / (upper - lower).max() + 0.1 * K.trace() / len(y)
        self.iterative = True  # until conjugate gradients prove slower than a factorisation

    @np.errstate(all="ignore")  # whatever overflows spoils the gap, and is refused there
    def solve(self, tol: float) -> tuple[Array, float]:
        """c, (n,), and its relative duality gap."""
        c, a, f = np.zeros((3, len(self.y)))  # a is Newton's iterate, which may leave the box, and f = Ka
        best, least = c, self.gap(c, f)
        floor, stalls = 10 * EPS * self.K.trace(), 0  # a smaller μ is lost in the rounding of K
        for _ in range(200):
            if least <= tol or stalls == 20:
                break
            c, a, f, steps = self.round(self.y + self.mu * c, a, f)
            gap = self.gap(c, f + self.times(c - a))
            stalls += self.mu == floor and not gap < 0.9 * least
            if gap < least:
                best, least = c, gap
            self.mu = max(self.mu / (15 if steps == 1 else 3), floor)
        least = self.gap(best, self.times(best))
        if not least <= max(tol, ACCEPTABLE):
            raise ValueError(f"the solver did not converge (relative duality gap {least:.2g}): {ROUNDING}")
        return best, least

    def gap(self, c: Array, f: Array) -> float:
        """(primal − dual)/primal at a feasible c, where f = Kc. Both objectives are divided by 2λ."""
        r, epsilon = self.y - f, self.epsilon
        loss = self.upper @ np.maximum(r - epsilon, 0) + self.lower @ np.minimum(r + epsilon, 0)
        gap = loss - c @ r + epsilon * np.abs(c).sum()
        return float(abs(gap / (loss + c @ f / 2))) if gap else 0.0

    def round(self, target: Array, a: Array, f: Array) -> tuple[Array, Array, Array, int]:
        """Newton's method on a = respond(target − Ka). Gives a feasible c near a, a, Ka and the steps."""
        held = K_held = np.zeros(len(a))
        p, steps, done = self.respond(target - f), 0, False
        while not done and steps < 50:
            free = self.is_free(p)
            previous, held = held, np.where(free, 0, p)
            K_held = K_held + self.times(held - previous)  # few entries change from step to step
            x = self.solve_free(free, target - K_held, a, p)
            d, Kd = held + x - a, K_held + self.times(x) - f
            t, p, done = self.line_search(target - f, a, p, d, Kd)
            a, f, steps = a + t * d, f + t * Kd, steps + 1
        # Where a coefficient is free, a is the more accurate: p has its rounding error divided by μ.
        return np.where(self.is_free(p), a.clip(self.lower, self.upper), p), a, f, steps

    def respond(self, r: Array) -> Array:
        if self.epsilon:
            r = r - np.minimum(np.maximum(r, -self.epsilon), self.epsilon)
        return np.minimum(np.maximum(r / self.mu, self.lower), self.upper)

    def is_free(self, c: Array) -> Array:
        return (self.lower < c) & (c < self.upper) & (c != 0)

    def times(self, v: Array) -> Array:
        """Kv, reading only the rows of K that matter when it is large and v is mostly zeros."""
        if len(v) > 400 and 8 * np.count_nonzero(v) < len(v):
            return v[v != 0] @ self.K[v != 0]
        return dsymv(1.0, self.K.T, v)

    def solve_free(self, free: Array, r: Array, a: Array, p: Array) -> Array:
        """The x that solves (K + μI)x = r − ε·sign(p) on the free set, and is 0 off it. a is a guess."""
        x, b, index = np.zeros(len(r)), r - self.epsilon * np.sign(p), free.nonzero()[0]
        if len(index) > 500 and self.iterative:
            from scipy.sparse.linalg import LinearOperator, cg

            system = LinearOperator(self.K.shape, lambda v: free * self.times(v) + self.mu * v, dtype=float)
            enough = 0.01 * self.mu * np.linalg.norm(p - a)
            guess, failed = cg(system, free * b, free * a, rtol=1e-14, atol=enough, maxiter=len(index) // 25)
            if not failed:
                return guess
            self.iterative = False
        if len(index):
            K_free = by_blocks(lambda rows: self.K.take(rows, 0).take(index, 1), index, len(r), 2**16)
            x[index] = solve_shifted(K_free, self.mu, b[index])
        return x

    def line_search(self, r: Array, a: Array, p: Array, d: Array, Kd: Array) -> tuple[float, Array, bool]:
        """The best step t ≤ 1 along d, the response there, and whether the round is nearly solved.

        The fixed point minimises a convex function of a whose gradient is K(a − respond(r)). Its slope along
        d rises with t and is linear between the kinks of `respond`, so bisect on those and interpolate.
        """
        aKd, dKd = a @ Kd, d @ Kd
        full = self.respond(r - Kd)
        left, right, falling, rising = 0.0, 1.0, aKd - p @ Kd, aKd + dKd - full @ Kd
        done = falling >= 0 or abs(rising) <= -0.1 * falling
        if done or not rising > 0:
            return 1.0, full, done
        ends = [self.mu * self.lower - self.epsilon, self.mu * self.upper + self.epsilon]
        ends += [self.epsilon, -self.epsilon] if self.epsilon else []
        kinks = np.array([r - end for end in ends]) / Kd
        kinks = np.sort(kinks[(kinks > 0) & (kinks < 1)])
        while middle := (len(kinks) + 1) // 2:
            t = kinks[middle - 1]
            slope = aKd + t * dKd - self.respond(r - t * Kd) @ Kd
            if slope > 0:
                right, rising, kinks = t, slope, kinks[: middle - 1]
            else:
                left, falling, kinks = t, slope, kinks[middle:]
        t = left + (right - left) * falling / (falling - rising)
        return t, self.respond(r - t * Kd), False
