"""The one mechanism behind every widget: a figure in which only the changing artists are redrawn."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from math import log10
from typing import Any

import ipywidgets as ui
import numpy as np
from markupsafe import Markup, escape
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from kernelcourse.exercises.calling import explain, plain
from kernelcourse.exercises.comparison import require_array
from kernelcourse.exercises.exercise import Function, Wrong
from kernelcourse.widgets.figures import WIDTH, bundle, jpeg


def log_slider(label: str, low: float, high: float, value: float) -> ui.FloatLogSlider:
    digits = ".1e" if low < 1e-3 else ".3g"
    return ui.FloatLogSlider(
        value, min=log10(low), max=log10(high), step=0.05, description=label, readout_format=digits
    )


def slider(label: str, low: float, high: float, value: float, step: float = 1) -> ui.Widget:
    """Whole numbers if `step` is an int."""
    kind = ui.IntSlider if isinstance(step, int) else ui.FloatSlider
    return kind(value, min=low, max=high, step=step, description=label)


def choice(label: str, options: Any) -> ui.Dropdown:
    """`options` is a list, or a dict from each name to its value."""
    return ui.Dropdown(options=options, description=label)


class Yours:
    """Calls the student's function, takes the course's result where that fails, and says which was drawn."""

    def __init__(self, answer: Function | None) -> None:
        self.answer, self.note = answer, ""

    def __call__(self, *arguments: Any, expected: Any) -> Any:
        """`expected` comes from the library or from a recording. A figure must not hold a solution."""
        self.note = "Drawn with the course's code."
        if self.answer is None:
            return expected
        name = getattr(self.answer, "__name__", "function")
        try:
            value = require_array(plain(self.answer(*deepcopy(arguments))), np.shape(expected))
        except NotImplementedError:
            self.note += f" Once you have written {name}, run this cell again to use yours."
        except Wrong as wrong:
            self.note += f" The result of your {name} cannot be drawn: {wrong.detail}."
        except Exception as error:
            self.note += f" Your {name} raised {explain(error, self.answer)}"
        else:
            self.note = f"Drawn with your {name}."
            return value
        return expected


class Live(ui.VBox):
    """Controls above a figure, and a caption below it.

    `update` takes the controls' values by name, changes the `moving` artists and returns the caption.
    A caption is text, unless it is Markup: then it is HTML, in which $…$ is typeset.
    """

    def __init__(
        self,
        figure: Figure,
        moving: Sequence[Artist],
        update: Callable[..., str],
        *,
        alt: str,
        yours: Yours | None = None,
        **controls: ui.ValueWidget,
    ) -> None:
        self.figure, self.update, self.alt, self.yours, self.controls = figure, update, alt, yours, controls
        self.moving = sorted(moving, key=lambda artist: artist.get_zorder())
        self.canvas = FigureCanvasAgg(figure)
        for artist in moving:
            artist.set_visible(False)
        self.canvas.draw()
        self.background = self.canvas.copy_from_bbox(figure.bbox)
        for artist in moving:
            artist.set_visible(True)

        picture, caption = self.draw()
        self.image = ui.Image(value=picture, format="jpeg", width=WIDTH, layout={"max_width": "100%"})
        self.caption = (ui.HTMLMath if isinstance(caption, Markup) else ui.HTML)(self.as_html(caption))
        for control in controls.values():
            control.style.description_width = "initial"
            control.layout.width = f"{WIDTH // 2 - 10}px"
            control.observe(self.refresh, "value")
        bar = ui.HBox(list(controls.values()), layout={"flex_flow": "row wrap"})
        super().__init__([bar, self.image, self.caption], layout={"max_width": f"{WIDTH + 10}px"})

    def draw(self) -> tuple[bytes, str]:
        caption = self.update(**{name: control.value for name, control in self.controls.items()})
        self.canvas.restore_region(self.background)
        for artist in self.moving:
            self.figure.draw_artist(artist)
        return jpeg(self.figure), caption

    def refresh(self, _: object = None) -> None:
        self.image.value, caption = self.draw()
        self.caption.value = self.as_html(caption)

    def as_html(self, caption: str) -> str:
        # An Image widget has no alt attribute, so the text alternative stands in an empty element.
        note = Markup("<br><small>{}</small>").format(self.yours.note) if self.yours else ""
        alt = f'<span role="img" aria-label="{escape(self.alt)}"></span>'
        return f'{alt}<div style="line-height:1.5">{escape(caption)}{note}</div>'

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """The widget, with its first picture for a reader who has no kernel."""
        data, metadata = bundle(bytes(self.image.value), self.alt)
        return super()._repr_mimebundle_(**options) | data, metadata
