"""The checker proves what is true, and nothing else."""

import ast
import copy
import doctest
import re
from dataclasses import replace

import pytest

from kernelcourse import proofs
from kernelcourse.proofs import Derivation, Status, gaussian_kernel, representer_svd, ridge_solution, svc_dual
from kernelcourse.proofs.derivation import claims, definitions, parse
from kernelcourse.proofs.notation import latex
from kernelcourse.proofs.numeric import Numbers

NAMES = [name for name in proofs.__all__ if name.islower()]
CHECKED = [
    pytest.param(step, id=f"{name}-{step.number}")
    for name in NAMES
    for step in getattr(proofs, name)()
    if not step.argued and any(claims(step.lines))
]
FAULTS = {"sign": "(-({}))", "factor": "(2 * ({}))", "transpose": "({}).T"}
ALL_SYMMETRIC = ["So w⊥ only costs", "Move Σ through the inverse", "Substitute"]  # no transpose matters
PLACES = {ast.BinOp: ["left", "right"], ast.Compare: ["left"], ast.Assign: ["value"], ast.Lambda: ["body"]}


def corruptions(step, fault):
    """The step with the fault put on each operand, left-hand side and definition in turn."""
    for at, line in enumerate(step.lines):
        tree = ast.parse(line)
        for position, node in enumerate(ast.walk(tree)):
            for field in PLACES.get(type(node), []):
                part = getattr(node, field)
                if isinstance(part, ast.Lambda) or (field == "right" and isinstance(node.op, ast.Pow)):
                    continue
                mutant = copy.deepcopy(tree)
                wrong = ast.parse(FAULTS[fault].format(ast.unparse(part)), mode="eval").body
                setattr(list(ast.walk(mutant))[position], field, wrong)
                yield replace(step, lines=(*step.lines[:at], ast.unparse(mutant), *step.lines[at + 1 :]))


def verdict(step):
    try:
        return step.status
    except ValueError:  # the shapes no longer fit
        return Status.FAILED


@pytest.mark.parametrize("step", CHECKED)
def test_each_step_holds_on_arrays(step):
    assert step.counterexample(seed=1) is None


@pytest.mark.parametrize("step", CHECKED)
def test_each_equation_is_proved_for_all_sizes(step):
    assert step.status == (Status.EXAMPLES if step.title == "Weak duality" else Status.PROVED)


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("step", CHECKED)
def test_a_corrupted_step_is_proved_only_if_it_is_still_true(step, fault):
    """Some changes are harmless, such as transposing a number. The arrays say which."""
    mutants = list(corruptions(step, fault))
    verdicts = [verdict(mutant) for mutant in mutants]
    for mutant, status in zip(mutants, verdicts, strict=True):
        if status == Status.PROVED:
            example = step.derivation.examples(seed=9)[-2]  # tall and rank-deficient
            assert all(Numbers(example).holds(*claim, mutant.scope) for claim in claims(mutant.lines))
    if step.status == Status.PROVED and not (fault == "transpose" and step.title in ALL_SYMMETRIC):
        assert Status.FAILED in verdicts


@pytest.mark.parametrize("name", NAMES)
def test_a_corrupted_definition_fails_some_step(name):
    derivation = getattr(proofs, name)()
    for defined in derivation[-1].scope.keys() - definitions(derivation.given).keys():
        wrong = Derivation("Wrong", "", *derivation.given, draw=derivation.draw)
        for step in derivation:
            lines = [re.sub(rf"^({defined} = (lambda.*?:)?)(.*)", r"\1 -(\3)", line) for line in step.lines]
            wrong.add(step.title, step.reason, *lines, argued=step.argued)
        if defined not in ("f", "w_span"):  # f is used twice, and −Φᵀc is in the span too
            assert any(step.status == Status.FAILED for step in wrong), defined


@pytest.mark.parametrize("step", CHECKED)
def test_no_single_link_escapes_the_check(step):
    for left, relation, right in claims(step.lines):
        a, b = ast.unparse(left), ast.unparse(right)
        if b == "0" and isinstance(relation, ast.Eq):
            continue  # no multiple of 0 differs from it
        wrong = {
            ast.Eq: [f"{a} == -({b})", f"{a} == 2 * ({b})"],
            ast.LtE: [f"{a} >= {b}"],
            ast.GtE: [f"{a} <= {b}"],
        }
        for line in wrong[type(relation)]:
            if line.startswith("w_span.T @ w_perp"):
                continue  # both sides are 0
            assert replace(step, lines=(*step.lines, line)).status == Status.FAILED, line


@pytest.mark.parametrize(
    ("derivation", "line"),
    [
        (representer_svd, "V @ V.T == I_D"),
        (representer_svd, "U @ U.T == I_n"),
        (representer_svd, "Phi.T @ Phi + n * lam * I_D == V @ (Sigma**2 + n * lam * I_r) @ V.T"),
        (representer_svd, "c == U @ inv(Sigma**2 + n * lam * I_r) @ U.T @ y"),
        (representer_svd, "c == inv(Phi @ Phi.T + lam * I_n) @ y"),
        (proofs.representer_any_loss, "norm(w_span) + norm(w_perp) == norm(w)"),
        (gaussian_kernel, "f(x) * exp(x.T @ z / (2 * lengthscale**2)) * f(z) == gaussian(x, z)"),
        (svc_dual, "sum(beta[i] * y[i], i) == 0"),
        (svc_dual, "sum(beta[i] * xi[i], i) == sum(beta[i], i) * sum(xi[i], i)"),
        (svc_dual, "sum(sum(K[i, j], j), i) == sum(sum(K[i, i], j), i)"),
        (svc_dual, "grad(sum(exp(xi[i]), i), xi) == 0"),
    ],
)
def test_tempting_claims_are_refuted(derivation, line):
    assert derivation().claim(line).status == Status.FAILED


@pytest.mark.parametrize(
    "line", ["sum(beta[i] * xi[i], i) == sum(xi[j] * beta[j], j) == xi.T @ beta", "h.T @ phi == phi.T @ h"]
)
def test_dummy_indices_and_the_order_of_an_inner_product_do_not_matter(line):
    assert svc_dual().claim(line).status == Status.PROVED


@pytest.mark.parametrize("line", ["0.5 * w + 0.1 * w == 3 / 5 * w", "(w @ h.T) @ h == norm(h)**2 * w"])
def test_decimals_are_exact_and_outer_products_are_matrices(line):
    claim = ridge_solution().claim(line)
    assert claim.status == Status.PROVED
    assert claim.counterexample() is None


@pytest.mark.parametrize(
    "line",
    [
        "inv(Phi.T @ Phi) @ Phi.T @ Phi == I_D",
        "h.T @ w / (h.T @ w) == 1",
        "inv(I_D - Phi.T @ Phi) == inv(I_D - Phi.T @ Phi)",
    ],
)
def test_nothing_is_proved_by_dividing_by_what_might_be_zero(line):
    assert not ridge_solution().claim(line).is_proved()


def test_a_false_step_cannot_be_used_to_prove_another():
    proof = Derivation("Wishful", "", "Phi = U @ diag(s) @ V.T", draw=representer_svd().draw)
    wish = proof.add("Wish", "", "V @ V.T == I_D")
    assert proof.add("Use it", "", "V @ V.T @ V @ V.T == I_D", using=(wish,)).status == Status.FAILED


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("w ==", "cannot read"),
        ("w + h", "not a definition"),
        ("w == y", "shapes"),
        ("w == theta", "theta is not defined"),
        ("w == 1j * h", "has no value"),
        ("print(w) == w", "has no value"),
    ],
)
def test_nonsense_is_refused(line, message):
    with pytest.raises(ValueError, match=message):
        _ = ridge_solution().claim(line).status


@pytest.mark.parametrize(
    ("line", "typeset"),
    [
        ("inv(Phi.T @ Phi + n * lam * I_D) @ y", r"( \Phi^\top \Phi + n \lambda I )^{-1} y"),
        ("a - (b - c)", "a - ( b - c )"),
        ("a - b - c", "a - b - c"),
        ("K[i][j] + Phi_1", r"K_{i}{}_{j} + \Phi_{1}"),
        ("f_x**2 * Phi_3.T @ Phi_3[i]", r"f_{x}^{2} \Phi_{3}^\top \Phi_{3}{}_{i}"),
        ("-1 / (4 * lam) * a * b", r"-\frac{1}{4 \lambda} a b"),
        ("a - -b * (c + d)", "a - ( -b ( c + d ) )"),
        ("(-a + b) * c", "( -a + b ) c"),
        ("(U @ V).T", r"( U V )^\top"),
        ("(-a)**2 * 2", r"( -a )^{2} \cdot 2"),
        ("a * -b", "a ( -b )"),
        ("a * sum(c[i], i) * b", r"\left( a \sum_{i=1}^n c_{i} \right) b"),
        ("sum(c[i] + K[i, j], i)", r"\sum_{i=1}^n ( c_{i} + K_{ij} )"),
    ],
)
def test_typesetting_keeps_order_and_meaning(line, typeset):
    assert latex(parse([line])[0]) == typeset


def test_the_page_shows_the_lines_and_verdict_that_were_checked():
    step = representer_svd()[3]
    wrong = replace(step, lines=(step.lines[0].replace("+", "-", 1),), reason="a < b")
    for show in (repr, type(step).html, type(step)._repr_markdown_):
        assert "(proved for all sizes)" in show(step)
        assert "(false)" in show(wrong)
    assert r"- n \lambda I" in wrong.latex
    assert "a &lt; b" in wrong.html()


@pytest.mark.parametrize("name", NAMES)
def test_a_derivation_shows_every_step(name):
    derivation = getattr(proofs, name)()
    for step in derivation:
        assert step.latex in derivation._repr_markdown_()
        assert step.lines[-1] in repr(derivation)


def test_the_example_in_the_docstring():
    assert doctest.testmod(proofs) == (0, 3)
