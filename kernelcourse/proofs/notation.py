"""The language of the proofs: each line is written once, as Python, and is typeset from its syntax tree.

`a = ...` and `f = lambda x: ...` are definitions; `a == b` and `a <= b` are claims. `@` multiplies matrices,
`*` scales, `v[i]` is an entry and `Phi[i]` is a row, as a column vector. The functions are `inv`, `diag`,
`norm`, `exp`, `max`, `loss`, `sum(term, i)` over the n points, and `grad(f, w)`. Steps that are argued in
words may also show `minimise(f, w)`, `maximise(f, w)`, `subject_to(a, b)` and `implies(a, b)`.
"""

import ast

# The shape of each name that may be left undefined, one letter an axis. "" is a positive number, and "1" is
# any number. A name that starts with K is a symmetric matrix.
SHAPES = {
    **dict.fromkeys(["n", "lam", "lengthscale"], ""),
    **dict.fromkeys(["y", "c", "v", "xi", "beta", "gamma", "ones"], "n"),
    **dict.fromkeys(["w", "w_perp", "h", "phi"], "D"),
    **{"Phi": "nD", "K": "nn", "U": "nr", "s": "r", "V": "Dr", "I_n": "nn", "I_D": "DD", "I_r": "rr"},
    **{"X": "nd", "x": "d", "z": "d"},
}
INDICES = ("i", "j")
GREEK = {
    "Φ": "Phi",
    "Σ": "Sigma",
    "α": "alpha",
    "β": "beta",
    "γ": "gamma",
    "δ": "delta",
    "ξ": "xi",
    "ζ": "zeta",
}
NAMES = {
    **{name: "\\" + name for name in [*GREEK.values(), "exp", "max"]},
    **{name: rf"\operatorname{{{name}}}" for name in ["diag", "loss"]},
    **dict.fromkeys(["I_n", "I_D", "I_r"], "I"),
    **{"lam": r"\lambda", "lengthscale": r"\ell", "ones": r"\mathbf{1}", "phi": r"\varphi(x)"},
    **{"eps": r"\varepsilon", "phi_x": r"\varphi(x)", "phi_z": r"\varphi(z)"},
    **{"w_span": r"w_\parallel", "w_perp": r"w_\perp", "middle": "M", "gaussian": "k"},
    **{"objective": "J", "slack_objective": "S", "lagrangian": "L", "dual": "g", "solver_objective": "q"},
}
ENTRIES = {"Phi": r"\varphi(x_{})", "X": "x_{}", "k_x": "k(x_{}, x)"}
RELATIONS = {ast.Eq: "=", ast.LtE: r"\le", ast.GtE: r"\ge", ast.Lt: "<", ast.Gt: ">"}
TERMS, SIGMA, PRODUCT, POWER, ATOM = range(5)  # how tightly a piece of mathematics holds together


def latex(node: ast.AST, least: int = TERMS) -> str:
    """The node in the order in which it was written, bracketed if it binds less tightly than `least`."""
    text, binding = _typeset(node)
    return text if binding >= least else _bracket(text)


def _bracket(text: str, left: str = "(", right: str = ")") -> str:
    tall = r"\frac" in text or r"\sum" in text
    return rf"\left{left} {text} \right{right}" if tall else f"{left} {text} {right}"


def _list(nodes: list[ast.expr]) -> str:
    return ", ".join(map(latex, nodes))


def _without_minus(node: ast.AST) -> ast.expr | None:
    """What follows the sign, if the node is a term that starts with a minus."""
    match node:
        case ast.UnaryOp(ast.USub(), value):
            return value
        case ast.BinOp(left, ast.Mult() | ast.MatMult() | ast.Div(), right) if first := _without_minus(left):
            return ast.BinOp(first, node.op, right)
    return None


def _typeset(node: ast.AST) -> tuple[str, int]:
    match node:
        case ast.Expr(value):
            return _typeset(value)
        case ast.Assign([name], ast.Lambda(parameters, body)):
            call = ast.Call(name, [ast.Name(parameter.arg) for parameter in parameters.args], [])
            return f"{latex(call)} := {latex(body)}", TERMS
        case ast.Assign([name], value):
            return f"{latex(name)} := {latex(value)}", TERMS
        case ast.Compare(left, relations, rest):
            links = [f"{RELATIONS[type(op)]} {latex(side)}" for op, side in zip(relations, rest, strict=True)]
            if len(links) > 1 and len("".join(links)) > 120:
                rows = r" \\[4pt] &".join(links)
                return rf"\begin{{aligned}} {latex(left)} &{rows} \end{{aligned}}", TERMS
            return " ".join([latex(left), *links]), TERMS
        case ast.Tuple(parts):
            return r", \qquad ".join(map(latex, parts)), TERMS
        case ast.Constant(int(number) | float(number)):
            return str(number), ATOM
        case ast.Name(word) if "_" in word and word not in NAMES:
            stem, _, subscript = word.partition("_")
            return f"{NAMES.get(stem, stem)}_{{{subscript}}}", ATOM
        case ast.Name(word):
            return NAMES.get(word, word), ATOM
        case ast.Subscript(ast.Name(word), ast.Name(index)) if word in ENTRIES:
            return ENTRIES[word].format(index), ATOM
        case ast.Subscript(value, indices):
            letters = "".join(map(latex, getattr(indices, "elts", [indices])))
            base = latex(value, ATOM)
            apart = "{}" * ("_" in base)  # TeX refuses two subscripts in a row
            return f"{base}{apart}_{{{letters}}}", ATOM
        case ast.Attribute(value, "T"):
            return rf"{latex(value, ATOM)}^\top", POWER
        case _ if unsigned := _without_minus(node):
            return f"-{latex(unsigned, SIGMA)}", TERMS
        case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
            return f"{latex(left)} {'+' if isinstance(op, ast.Add) else '-'} {latex(right, SIGMA)}", TERMS
        case ast.BinOp(left, ast.Mult() | ast.MatMult(), right):
            factor, binding = _typeset(right)
            is_sum = binding == SIGMA  # a sum reaches to the end of its term, so needs no brackets
            factor = factor if is_sum or binding >= POWER else _bracket(factor)
            space = r" \cdot " if factor[0].isdigit() else " "
            return latex(left, PRODUCT) + space + factor, SIGMA if is_sum else PRODUCT
        case ast.BinOp(top, ast.Div(), bottom):
            return rf"\frac{{{latex(top)}}}{{{latex(bottom)}}}", PRODUCT
        case ast.BinOp(base, ast.Pow(), exponent):
            return f"{latex(base, ATOM)}^{{{latex(exponent)}}}", POWER
        case ast.Call(ast.Name("inv"), [value]):
            return f"{latex(value, ATOM)}^{{-1}}", POWER
        case ast.Call(ast.Name("norm"), [value]):
            return _bracket(latex(value), r"\lVert", r"\rVert"), ATOM
        case ast.Call(ast.Name("sum"), [term, counter]):
            return rf"\sum_{{{latex(counter)}=1}}^n {latex(term, SIGMA)}", SIGMA
        case ast.Call(ast.Name("grad"), [value, variable]):
            return rf"\nabla_{{{latex(variable)}}} {latex(value, ATOM)}", PRODUCT
        case ast.Call(ast.Name("minimise" | "maximise" as goal), [value, *variables]):
            return rf"\underset{{{_list(variables)}}}{{\text{{{goal}}}}} \quad {latex(value)}", TERMS
        case ast.Call(ast.Name("subject_to"), constraints):
            return rf"\text{{subject to}} \quad {latex(ast.Tuple(constraints))}", TERMS
        case ast.Call(ast.Name("implies"), [condition, result]):
            return rf"{latex(condition)} \quad \Longrightarrow \quad {latex(result)}", TERMS
        case ast.Call(function, arguments):
            return latex(function) + _bracket(_list(arguments)), ATOM
    raise ValueError(f"{ast.unparse(node)!r} is not in the language of the proofs")
