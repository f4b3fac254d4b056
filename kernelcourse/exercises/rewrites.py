"""What a student may have meant in place of one piece of code."""

import ast
from collections.abc import Callable, Iterator

OPERATORS = {
    ast.Add: "+ - *",
    ast.Sub: "- +",
    ast.Mult: "* / @ +",
    ast.Div: "/ * //",
    ast.FloorDiv: "// /",
    ast.MatMult: "@ *",
    ast.Pow: "** *",
    ast.BitXor: "^ **",
    ast.BitAnd: "& |",
    ast.BitOr: "| &",
    ast.And: "and or &",
    ast.Or: "or and |",
}
"""How each operator is written, and then those that it is written in place of."""
CONFUSED = (
    "sum mean max min; maximum minimum; max maximum; min minimum; argmin argmax min max; sort argsort; "
    "sin cos; all any; std var; zeros ones eye; exp log; log log1p log2 log10; dot outer multiply; "
    "diag trace; eig eigh; inv pinv; floor ceil; hstack vstack column_stack; comb perm; append extend; "
    "repeat tile; round sign; set list"
)
"""Families of functions, each of which is written in place of the others."""
FORGOTTEN = (
    "-_; _.T; _ ** 2; np.sqrt(_); 2 * _; _ / 2; _ + 1; _ - 1; 1 - _; 1 / _; abs(_); np.sum(_); np.mean(_); "
    "np.diag(_); np.maximum(_, 0); np.sign(_); np.exp(_); np.linalg.inv(_); ~_; _[0]; _[::-1]; _ - np.mean(_)"
)
"""Steps that are left out of an expression `_`."""


def rewrites(node: ast.AST, text: Callable[[ast.AST], str], variables: list[str]) -> Iterator[str]:
    """Code to put in place of this node. `text` gives the code of any node, in brackets."""
    match node:
        case ast.BinOp(left, op, right) | ast.BoolOp(op, [left, right]) if type(op) in OPERATORS:
            (sign, *others), a, b = _signs(op), text(left), text(right)
            yield from (f"({a} {other} {b})" for other in others + ["**"] * (b in ("(2)", "(0.5)")))
            yield from (f"({b} {sign} {a})", a, b)
            if isinstance(left, ast.BinOp):
                yield f"({text(left.left)} {_signs(left.op)[0]} ({text(left.right)} {sign} {b}))"
            if isinstance(right, ast.BinOp):
                yield f"(({a} {sign} {text(right.left)}) {_signs(right.op)[0]} {text(right.right)})"
        case ast.Compare(left, [_], [right]):
            yield from (f"({text(left)} {sign} {text(right)})" for sign in ("<", "<=", ">", ">=", "==", "!="))
        case ast.UnaryOp(_, inner):
            yield text(inner)
        case ast.Attribute(inner, name):
            yield from (text(inner), *(f"{text(inner)}.{other}" for other in _confused_with(name)))
        case ast.Subscript(inner, index, ast.Load()):
            yield from (text(inner), f"{text(inner)}.T[{ast.unparse(index)}]")
        case ast.Constant(bool(truth)):
            yield str(not truth)
        case ast.Constant(int(number) | float(number)):
            yield from (
                f"({it})" for it in sorted({number + 1, number - 1, -number, 2 * number, number / 2, 0, 1})
            )
        case ast.Call():
            yield from _calls(node)
        case ast.Tuple(items, ast.Load()) | ast.List(items):
            yield from (f"({', '.join(it)},)" for it in _reordered(list(map(text, items))))
        case ast.Assign([target], value):
            yield from (f"{ast.unparse(target)} {sign} {text(value)}" for sign in ("+=", "-="))
        case ast.AugAssign(target, op, value):
            name = ast.unparse(target)
            yield from (f"{name} = {name} {sign} {text(value)}" for sign in _signs(op))
            yield f"{name} = {text(value)}"
        case ast.Expr(ast.Call() | ast.BinOp() as value):
            yield from (f"return {text(value)}", *(f"{name} = {text(value)}" for name in variables))
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.If | ast.Raise | ast.Break):
        yield "pass"


def _calls(call: ast.Call) -> Iterator[str]:
    """The call with other arguments, with another function, or left out."""
    function, given = ast.unparse(call.func), list(map(ast.unparse, call.args))
    options = list(map(ast.unparse, call.keywords))
    lists = [*(it + options for it in _reordered(given)), *(given + it for it in _reordered(options))]
    lists += [[*given, *options, it] for it in ("axis=0", "axis=1", "keepdims=True", "increasing=True")]
    yield from (f"{function}({', '.join(arguments)})" for arguments in lists)
    yield from (f"({it})" for it in given)
    if isinstance(call.func, ast.Attribute):
        yield f"({ast.unparse(call.func.value)})"
    else:
        others = [f"np.{function}", *(start + it for it in _confused_with(function) for start in ("", "np."))]
        yield from (f"{other}({', '.join(given + options)})" for other in others)


def _signs(operator: ast.AST) -> list[str]:
    return OPERATORS.get(type(operator), "%").split()


def _confused_with(name: str) -> list[str]:
    families = map(str.split, CONFUSED.split("; "))
    return [other for family in families if name in family for other in family if other != name]


def _reordered(items: list[str]) -> Iterator[list[str]]:
    """The list without each item in turn, and with each pair of neighbours exchanged."""
    for i in range(len(items)):
        yield items[:i] + items[i + 1 :]
        if i:
            yield [*items[: i - 1], items[i], items[i - 1], *items[i + 1 :]]
