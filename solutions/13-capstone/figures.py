"""Figures of lesson 13: a kernel for splice junctions."""

from numbers import Real

import ipywidgets as ui
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextPath
from matplotlib.transforms import Bbox, BboxTransform

from kernelcourse.arrays import Array
from kernelcourse.exercises.exercise import Function
from kernelcourse.kernels import Kernel, Spectrum
from kernelcourse.kernels.base import require_kernel
from kernelcourse.models import KernelRidge
from kernelcourse.models.linalg import require_psd
from kernelcourse.widgets.figures import BLUE, GREEN, GREY, INK, ORANGE, RED, Still, dots, legend, panels
from kernelcourse.widgets.live import Live, Yours, log_slider
from kernelcourse.widgets.maps import Shading

from .judges import LETTERS, SCORED, STEPS, ZERO, Folds, is_right, shuffled_splice

KINDS = {"EI": "exon → intron", "IE": "intron → exon", "N": "neither"}
COLOURS = dict(zip(LETTERS, (GREEN, BLUE, ORANGE, RED), strict=True))
ALONG = {"xlabel": "position", "xlim": (-0.5, 59.5)}


def _zeros(predictions: Array) -> str:
    count = np.sum(abs(predictions) <= ZERO)
    return f" {count:,} of the predictions are 0, up to rounding, and count as wrong." if count else ""


def tuning(kernel: Kernel | None = None) -> Live:
    """The accuracy that the capstone's check gives this kernel, at each λ."""
    kernel = Spectrum(3) if kernel is None else kernel
    require_kernel(kernel)
    sequences, kinds, y = (column[:SCORED] for column in shuffled_splice())
    folds = Folds(kernel(sequences), y)
    lams = folds.lams(3)
    predictions = folds.path(lams)
    accuracies = {lam: folds.accuracy(f) for lam, f in predictions.items()}
    best = max(lams, key=accuracies.__getitem__)

    figure, (left, right) = panels(
        {"xlabel": "λ", "ylabel": "held-out accuracy (%)", "xscale": "log", "ylim": (45, 100)},
        {"xlabel": "held-out prediction f(x)", "xlim": (-2, 2), "ylim": (2.5, -0.5)},
    )
    right.set_yticks(range(3), KINDS.values())
    left.hlines([100 * step for step in STEPS], lams[0], lams[-1], GREY, ":", lw=1, label="the steps")
    left.plot(lams, [100 * accuracy for accuracy in accuracies.values()], color=INK)
    right.axvline(0, color=GREY, lw=0.8)
    now = dots(left, [], [], ms=7)
    hits = dots(right, [], [], color=BLUE, ms=2, label="right")
    misses = dots(right, [], [], color=RED, marker="^", ms=3, label="wrong")
    rows = np.argmax(kinds[:, None] == list(KINDS), axis=1) + np.random.default_rng(0).uniform(
        -0.35, 0.35, SCORED
    )
    legend(figure)

    def update(lam: float) -> str:
        f = predictions[lam].clip(-1.98, 1.98)
        now.set_data([lam], [100 * accuracies[lam]])
        for marks, chosen in [(hits, is_right(y, f)), (misses, ~is_right(y, f))]:
            marks.set_data(f[chosen], rows[chosen])
        return (
            f"λ = {lam:g}: {accuracies[lam]:.2%} right.{_zeros(f)} "
            f"The best here is {accuracies[best]:.2%}, at λ = {best:g}. "
            + (
                "The kernel is proved PSD."
                if kernel.is_psd
                else "The kernel has no proof, so it earns nothing."
            )
        )

    alt = (
        "Left: cross-validated accuracy against λ, with the steps of the marking. Right: each held-out "
        "prediction, in one row for each kind of sequence. Junctions should lie to the right of zero."
    )
    control = ui.SelectionSlider(options=[(f"{lam:g}", lam) for lam in lams], value=best, description="λ")
    return Live(figure, [now, hits, misses], update, alt=alt, lam=control)


def letter_map(letter_weights: Function | None = None) -> Live:
    """The weight of each letter at each position, in the model that matches letters by position."""
    sequences, _, y = (column[:SCORED] for column in shuffled_splice())
    weights = Yours(letter_weights)
    Phi = (np.array([list(s) for s in sequences])[..., None] == list(LETTERS)).reshape(SCORED, -1)
    U, sigma, _ = np.linalg.svd(Phi.astype(float), full_matrices=False)
    title = "blue: evidence for a junction (up to +0.4); red: against (down to −0.4)"
    figure, (axes,) = panels(ALONG | {"ylabel": "letter", "ylim": (3.5, -0.5), "title": title}, height=170)
    axes.set_yticks(range(4), LETTERS)
    shading, middle = Shading(axes, (-0.4, 0.4)), axes.axvline(29.5, color=INK, lw=0.8, ls="--")

    def update(lam: float) -> str:
        coef = (y - U @ (sigma**2 / (sigma**2 + SCORED * lam) * (y @ U))) / (SCORED * lam)
        W = weights(sequences.tolist(), coef, expected=(coef @ Phi).reshape(-1, len(LETTERS)))
        shading.values = W.T
        largest = zip(*np.unravel_index(np.argsort(-W, axis=None)[:4], W.shape), strict=True)
        return (
            "Largest weights: " + ", ".join(f"{LETTERS[a]} at {p} ({W[p, a]:.2f})" for p, a in largest) + "."
        )

    alt = "Weights of four letters at 60 positions. All are faint but A, G, G and T at positions 28 to 31."
    return Live(
        figure, [shading, middle], update, alt=alt, yours=weights, lam=log_slider("λ", 1e-3, 10, 0.05)
    )


def _cross_validated(splice_kernel: Function | None) -> tuple[KernelRidge, float] | None:
    """A design's model, not yet fitted, and its accuracy on the fixed folds. None if the design fails."""
    sequences, _, y = (column[:SCORED] for column in shuffled_splice())
    design = Yours(splice_kernel, seconds=20)

    def build() -> tuple[KernelRidge, Array]:
        kernel, lam = design.answer()
        return KernelRidge(kernel, lam), kernel(sequences)

    if not (built := design.draw(lambda: design.is_in_use and build())):
        return None
    model, K = built
    try:
        require_psd(K, "kernel")
        folds = Folds(K, y)
        return model, folds.accuracy(folds.predictions(model.lam))
    except ValueError:
        return None


def standing(splice_kernel: Function | None = None) -> Still:
    """A design's accuracy on the fixed folds, at its own λ, among the steps of the marking."""
    figure, (axes,) = panels(
        {
            "xlabel": "held-out accuracy (%), with the steps dotted",
            "xlim": (50, 100),
            "ylim": (-1, 1),
            "yticks": [],
        },
        height=110,
    )
    steps = [100 * step for step in STEPS]
    axes.vlines(steps, -1, 1, GREY, ":", lw=1, zorder=3)
    if scored := _cross_validated(splice_kernel):
        model, accuracy = scored
        verdict = f"Your design: {accuracy:.2%} right on the fixed folds, at λ = {model.lam:g}"
        axes.barh(0, 100 * accuracy, color=BLUE)
    else:  # not written yet, or broken: its check says which
        verdict = "Your accuracy will show here once your design runs"
    axes.set_title(verdict, fontsize=10)
    return Still(figure, f"{verdict}. The steps are at {', '.join(f'{step:g}%' for step in steps)}.")


def _logo(axes: Axes, heights: Array) -> None:
    """At each position, stack the letters whose height, (60, 4), is positive, the tallest on top."""
    glyphs = [TextPath((0, 0), a, prop=FontProperties(weight="bold")) for a in LETTERS]
    boxes = [glyph.get_extents() for glyph in glyphs]
    paths, colours = [], []
    for p, row in enumerate(heights.clip(0)):
        order = np.argsort(row)
        for a, top in zip(order, row[order].cumsum(), strict=True):
            place = Bbox.from_extents(p - 0.47, top - row[a], p + 0.47, top)
            paths.append(glyphs[a].transformed(BboxTransform(boxes[a], place)))
            colours.append(COLOURS[LETTERS[a]])
    axes.add_collection(PathCollection(paths, facecolors=colours, linewidths=0))


def _preferences(model: KernelRidge, sequences: Array) -> Array:
    """(60, 4): the mean of f when a letter is written at a position, less the mean over the four letters."""
    edited = [s[:p] + a + s[p + 1 :] for p in range(60) for a in LETTERS for s in sequences]
    f = (model.kernel(edited, model.X_) @ model.coef_).reshape(60, 4, -1).mean(axis=2)
    return f - f.mean(axis=1, keepdims=True)


def _closed(why: str) -> Still:
    figure, (axes,) = panels({}, height=60)
    axes.set_axis_off()
    axes.text(0.5, 0.5, f"The test set stays closed.\n{why}", ha="center", va="center", fontsize=11)
    return Still(figure, f"The test set stays closed. {why}")


def junction(splice_kernel: Function | None = None, final: float | None = None) -> Still:
    """Test a design on the sequences that were set aside, and draw the letters that it looks for.

    `final` must be its accuracy on the fixed folds, in percent, so that no later draft is tested by accident.
    """
    if final is None:
        return _closed("To open it, pass your last design's accuracy on the fixed folds as final=…")
    if not (scored := _cross_validated(splice_kernel)):
        return _closed("Your design does not run yet: see its check.")
    model, accuracy = scored
    if not (isinstance(final, Real) and abs(final - 100 * accuracy) < 0.051):
        return _closed(
            f"This design scores {accuracy:.2%}. If it is your last, write final={100 * accuracy:.2f}."
        )

    sequences, kinds, y = shuffled_splice()
    model.fit(sequences[:SCORED], y[:SCORED])
    f = model.kernel(sequences[SCORED:], model.X_) @ model.coef_
    verdict = f"Your design: {is_right(y[SCORED:], f).mean():.1%} right on the {len(f):,} test sequences."
    verdict += _zeros(f).replace(" ", "\n", 1)

    figure, row = panels({}, {}, height=400)
    grid = figure.add_gridspec(2, 1)
    heights = [_preferences(model, sequences[SCORED:][kinds[SCORED:] == kind][:12]) for kind in ("EI", "IE")]
    top = 1.05 * np.clip(heights, 0, None).sum(axis=2).max() or 1
    for axes, place, name, values in zip(row, grid, KINDS.values(), heights, strict=False):  # type: ignore[call-overload]
        axes.set_subplotspec(place)
        _logo(axes, values)
        axes.axvline(29.5, color=INK, lw=0.8, ls="--")
        axes.set(**ALONG, ylabel="rise in f", ylim=(0, top))
        axes.set_title(name, fontsize=9)
    figure.suptitle(verdict, fontsize=10)
    alt = (
        f"{verdict} Two rows of letters, each as tall as it raises the prediction. A good design shows GT "
        "just after an exon-intron junction, and AG just before an intron-exon one, after a run of C and T."
    )
    return Still(figure, alt)
