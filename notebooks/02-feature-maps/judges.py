"""How the answers of lesson 2 are judged, where one right result is not enough. Students are given this."""

from numpy.polynomial.polynomial import polyval

from kernelcourse.arrays import Array
from kernelcourse.exercises.comparison import agree, require_array, show
from kernelcourse.exercises.exercise import Wrong


def hides_from_the_data(value: object, x: Array, z: float, height: float, expected: Array) -> None:
    w = require_array(value, (len(x) + 1,))
    if not agree(w, expected):
        at_x = polyval(x, w).round(8)
        raise Wrong(
            f"with weights {show(w)}, g is {show(at_x)} at x and {show(polyval(z, w), 8)} at z",
            "Your polynomial is not zero at every training point."
            if at_x.any()
            else "Your polynomial is zero at the training points, but its value at z is not `height`.",
        )


def direction_of(w: object, *_: object) -> Array:
    """Every positive multiple of w draws the same circle, with the same side positive."""
    weights = require_array(w, (4,))
    return weights / (abs(weights[-1]) or 1)


def encircles(value: object, centre: Array, radius: float, expected: Array) -> None:
    w, right = direction_of(value), direction_of(expected)
    detail = f"w, scaled so that its last entry has size 1: expected {show(right)}, got {show(w)}"
    if w[-1] >= 0:
        raise Wrong(detail, "Far from the centre your model must be negative. Which weight rules there?")
    if not agree(w[1:], right[1:]):
        mistake = "Here your model is not highest at `centre`. The last three weights decide where it is."
        raise Wrong(detail, mistake)
    if not agree(w, right):
        mistake = (
            "Here your model is highest at `centre`, but is not zero at the distance `radius` from it. "
            "That depends on the size of the constant weight beside the others."
        )
        raise Wrong(detail, mistake)
