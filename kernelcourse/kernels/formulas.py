"""Write a formula as one would by hand, with no factor of 1 or term of 0, and set it as text or as LaTeX.

In a formula, braces group as they do in LaTeX, and · is a product.
"""

import re

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
SUPERSCRIPTS = str.maketrans("−0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
LATEX = str.maketrans(
    {"ᵀ": r"^\top ", "²": "^2", "₁": "_1", "₂": "_2", "−": "-", "·": r"\,", "‖": r"\Vert ", "√": r"\sqrt"}
    | {"Σ": r"\sum", "…": r"\cdots ", "×": r"\times", "π": r"\pi ", "ψ": r"\psi ", "Γ": r"\Gamma "}
    | {"ℓ": r"\ell "}
)


def number(a: float) -> str:
    written = re.sub(r"e(.*)", lambda match: f" × 10^{{{int(match[1])}}}", f"{float(a):.5g}")
    return written.removeprefix("1 × ").replace("-", "−")


def times(a: float, term: str) -> str:
    factor = number(a)
    return "0" if a == 0 else {"1": term, "−1": f"−{term}"}.get(factor, f"{factor}·{term}")


def over(term: str, a: float) -> str:
    divisor = number(a)
    return term if divisor == "1" else f"{term} / ({divisor})" if "×" in divisor else f"{term} / {divisor}"


def plus(term: str, a: float) -> str:
    return term if a == 0 else f"{term} {'+' if a > 0 else '−'} {number(abs(a))}"


def raised(base: str, p: float) -> str:
    return "1" if p == 0 else base if p == 1 else f"{base}^{{{number(p)}}}"


def as_text(formula: str) -> str:
    formula = re.sub(r"_\{(\d+)\}", lambda match: match[1].translate(SUBSCRIPTS), formula)
    formula = re.sub(r"\^\{(−?\d+)\}", lambda match: match[1].translate(SUPERSCRIPTS), formula)
    return formula.replace("{", "(").replace("}", ")")


def as_latex(formula: str) -> str:
    formula = re.sub(r"exp|tanh|sin|LD", r"\\operatorname{\g<0>}", formula)
    return formula.replace(", s =", r",\quad s =").translate(LATEX)
