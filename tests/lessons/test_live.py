import io

import numpy as np
import PIL.Image
import pytest

from kernelcourse.widgets.figures import panels
from kernelcourse.widgets.live import Live, Yours, slider
from kernelcourse.widgets.maps import Plane


def unwritten(x):
    raise NotImplementedError


@pytest.mark.parametrize(
    ("answer", "value", "note"),
    [
        (np.negative, -2, "Drawn with your negative"),
        (None, 4, "course's code"),
        (unwritten, 4, "Once you have written unwritten"),
        (lambda x: 1 / 0, 4, "ZeroDivisionError"),
        (lambda x: [x, x], 4, "expected a single number"),
    ],
)
def test_yours_says_which_function_ran(answer, value, note):
    yours = Yours(answer)
    assert yours(2.0, expected=4.0) == value
    assert note in yours.note


def half_planes():
    figure, (axes,) = panels({"xlim": (-1, 1), "ylim": (-1, 1)})
    plane = Plane(axes)

    def update(level):
        plane.show(9 * (plane.points[:, 1] - 1 / level))
        return "<b>"

    return Live(figure, plane.artists, update, alt="", level=slider("level", 0, 9, 2)), plane


def test_map_is_the_right_way_up_and_leaves_no_trace():
    live, plane = half_planes()
    first = bytes(live.image.value)
    assert np.allclose(plane.lines[0].get_ydata(), 0.5)
    pixels = np.asarray(PIL.Image.open(io.BytesIO(first)), int)
    (top_red, _, top_blue), (low_red, _, low_blue) = pixels[40, 700], pixels[400, 700]
    assert top_blue > top_red and low_red > low_blue
    live.controls["level"].value = 9
    assert bytes(live.image.value) != first
    live.controls["level"].value = 2
    assert bytes(live.image.value) == first
    assert "&lt;b&gt;" in live.caption.value


def test_error_in_an_update_is_not_hidden():
    with pytest.raises(ZeroDivisionError):
        half_planes()[0].controls["level"].value = 0
