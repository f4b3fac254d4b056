"""Markdown as HTML that needs no network: HTML in it stays text, and mathematics is drawn as SVG."""

import re
from functools import lru_cache
from typing import Any

import mistune
import numpy as np
from markupsafe import Markup, escape

MAX_TEXT, MAX_FORMULAS, MAX_FORMULA, MAX_NESTING = 20_000, 100, 300, 5
MATHEMATICS = r"\$\$(?P<display>[^$]+)\$\$|\$(?P<inline>[^$]+)\$"
SPELLINGS = {
    **{"le": r"\leq", "ge": r"\geq", "ne": r"\neq", "tfrac": r"\frac", "implies": r"\Rightarrow"},
    "top": r"{\mathsf{T}}",
    **dict.fromkeys(["lVert", "rVert"], r"\Vert"),
    **dict.fromkeys(["lvert", "rvert"], r"\vert"),
    **dict.fromkeys(["big", "Big", "bigl", "bigr", "Bigl", "Bigr", "displaystyle", "textstyle"], " "),
}
"""TeX's commands that matplotlib knows by another name, or can do without."""


@lru_cache(maxsize=200)
def to_html(markdown: str) -> Markup:
    if len(markdown) > MAX_TEXT or markdown.count("$") > 2 * MAX_FORMULAS:
        return Markup("<pre>{}</pre>").format(markdown[: 5 * MAX_TEXT])
    return Markup(_render(markdown))


@lru_cache(maxsize=2000)
def formula(tex: str) -> str:
    """A picture, or the TeX itself where matplotlib cannot set it."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import TextPath

    as_text = f"<code>{escape(tex)}</code>"
    depth = np.cumsum([(c in "{(") - (c in "})") for c in tex]).max()
    if len(tex) > MAX_FORMULA or depth > MAX_NESTING:
        return as_text
    known = re.sub(r"\\([A-Za-z]+)", lambda m: SPELLINGS.get(m[1], m[0]), " ".join(tex.split()))
    known = re.sub(r"\\frac *(\d)(\w)", r"\\frac{\1}{\2}", known)
    known = re.sub(r"\\(sqrt|math[a-z]+(?= )) *(\w)", r"\\\1{\2}", known)
    try:
        path = TextPath((0, 0), f"${known}$", size=100, prop=FontProperties(math_fontfamily="cm"))
        points, codes = path.vertices * [1, -1], path.codes
        (left, top), (right, bottom) = (
            points[codes != path.CLOSEPOLY].min(0) - 4,
            points[codes != path.CLOSEPOLY].max(0) + 4,
        )
    except (ValueError, RecursionError):
        return as_text
    steps, drawn = [], 0
    while drawn < len(codes):
        letter, count = {1: ("M", 1), 2: ("L", 1), 3: ("Q", 2), 4: ("C", 3), 79: ("Z", 1)}[codes[drawn]]
        steps.append(
            letter + " ".join(f"{x:.1f}" for x in points[drawn : drawn + count].flat) * (letter != "Z")
        )
        drawn += count
    box = f"{left:.0f} {top:.0f} {right - left:.0f} {bottom - top:.0f}"
    style = f"height:{(bottom - top) / 90:.2f}em;vertical-align:{-bottom / 90:.2f}em"
    outline = f'<path d="{"".join(steps)}"/>'
    return f'<svg role="img" aria-label="{escape(tex)}" viewBox="{box}" style="{style}">{outline}</svg>'


class _Renderer(mistune.HTMLRenderer):
    def image(self, text: str, url: str, title: str | None = None) -> str:
        return f"[image: {text}]"

    def mathematics(self, tex: str, is_display: bool) -> str:
        return f'<span class="display">{formula(tex)}</span>' if is_display else formula(tex)


def _found(_: Any, match: re.Match[str], state: Any) -> int:
    tex, attrs = match["display"] or match["inline"], {"is_display": bool(match["display"])}
    state.append_token({"type": "mathematics", "raw": tex, "attrs": attrs})
    return match.end()


_render: Any = mistune.create_markdown(renderer=_Renderer(escape=True), plugins=["table"])
_render.inline.register("mathematics", MATHEMATICS, _found, before="link")
