"""Sheet 1: what each proof must show, from which facts, and the hints."""

from typing import Any

from kernelcourse.exercises.exercise import Function
from kernelcourse.exercises.proofs import Proof
from kernelgrade.authoring.declaration import Declaration

from . import judges


def _proof(goal: str, *facts: str, hints: tuple[str, ...], **details: Any) -> Declaration:
    return Declaration(inputs=lambda rng: [()], judge=Proof(goal, facts, **details), hints=hints)


def _verdict(probe: Function, judge: Function, *hints: str) -> Declaration:
    return Declaration(
        inputs=lambda rng: [()],
        probe=probe,
        judge=judge,
        allows=("kernelcourse.kernels.*",),
        forbids=("kernelcourse.kernels.counterexample.*",),
        hints=hints,
    )


SVD = ("Phi = U @ Sigma @ V.T", "U.T @ U = I_r", "V.T @ V = I_r")
SIGMA = "Sigma = diag(s)"
A, B, C = "A = Phi.T @ Phi + n*lam*I_D", "B = Phi @ Phi.T + n*lam*I_n", "C = Sigma**2 + n*lam*I_r"
SINGULAR_VALUES = {"s": (1, 2, 3)}
NORMAL_EQUATIONS = "(Phi.T @ Phi + n*lam*I_D) @ w = Phi.T @ y"
OBJECTIVE = "J = lambda w: 1/n * norm(Phi @ w - y)**2 + lam * norm(w)**2"

prove_same_core = _proof(
    "Phi @ Phi.T = U @ Sigma**2 @ U.T",
    *SVD,
    given=(SIGMA,),
    entries=SINGULAR_VALUES,
    hints=(
        "Follow the worked example. Transposing a product reverses it.",
        "Which pair meets in the middle?",
    ),
)
prove_stationary = _proof(
    "grad(J(w), w) = 0",
    NORMAL_EQUATIONS,
    given=(OBJECTIVE,),
    solve_for=("w",),
    hints=(
        "The first link works out the gradient, and may not use the fact.",
        "The gradient of ‖Mw − b‖² is 2Mᵀ(Mw − b). Mind the 1/n.",
    ),
)
prove_minimum = _proof(
    "J(w + h) >= J(w)",
    NORMAL_EQUATIONS,
    given=(OBJECTIVE,),
    solve_for=("w",),
    hints=(
        "Expand J(w + h), and sort its terms by how often h appears: never, once or twice.",
        "The fact removes the terms with one h. Write those with two as squares, and only then use `>=`.",
    ),
)
prove_v_moves = _proof(
    "(Phi.T @ Phi + n*lam*I_D) @ V = V @ (Sigma**2 + n*lam*I_r)",
    *SVD,
    given=(SIGMA,),
    entries=SINGULAR_VALUES,
    hints=(
        "Multiply the bracket out before you try to take V out of it.",
        "You need all three facts, so at least three links. VVᵀ never has to cancel.",
    ),
)
prove_v_passes_inverse = _proof(
    "inv(A) @ V = V @ inv(C)",
    "A @ V = V @ C",
    "inv(A) @ A = I_D",
    "C @ inv(C) = I_r",
    given=(SIGMA, SVD[0], A, B, C),
    entries=SINGULAR_VALUES,
    hints=(
        "A chain cannot multiply both sides. It can multiply one side by I, written as a product.",
        "To use fact 1 you need a C just after V. Fact 3 lets you put one there.",
    ),
)
prove_u_passes_inverse = _proof(
    "inv(C) @ U.T = U.T @ inv(B)",
    *SVD,
    "inv(C) @ C = I_r",
    "B @ inv(B) = I_n",
    given=(SIGMA, B, C),
    entries=SINGULAR_VALUES,
    hints=(
        "Begin as in the last lemma, by inserting a matrix and its inverse.",
        "Between the two inverses, turn UᵀB into CUᵀ. That is lemma 1 in a mirror, and takes three links.",
    ),
)
prove_representer = _proof(
    "w = Phi.T @ c",
    SVD[0],
    "w = inv(A) @ Phi.T @ y",
    "c = inv(B) @ y",
    "inv(A) @ V = V @ inv(C)",
    "inv(C) @ U.T = U.T @ inv(B)",
    given=(SIGMA, A, B, C),
    entries=SINGULAR_VALUES,
    hints=(
        "Write out w, and then Φᵀ. Carry the inverse to the right, past one factor at a time.",
        "Passing Σ needs no fact, since Σ and the inverse of C are both diagonal.",
    ),
)
prove_push_through = _proof(
    "inv(A) @ Phi.T = Phi.T @ inv(B)",
    "inv(A) @ A = I_D",
    "B @ inv(B) = I_n",
    given=(A, B),
    hints=("Lemma 2 has the same shape.", "Multiply out AΦᵀ and ΦᵀB, and compare them."),
)
prove_pythagoras = _proof(
    "norm(w)**2 = norm(w_span)**2 + norm(w_perp)**2",
    "Phi @ w_perp = 0",
    "w_span = Phi.T @ c",
    "w = w_span + w_perp",
    shapes={"w_span": "D"},
    solve_for=("w_perp",),
    hints=("Expand the square of the sum. One term is in the way.", "In that term, bring Φ next to w_perp."),
)
prove_sum_rule = _proof(
    "v.T @ (a*K_1 + b*K_2) @ v >= 0",
    "K_1 = Phi_1 @ Phi_1.T",
    "K_2 = Phi_2 @ Phi_2.T",
    shapes={"a": "", "b": "", "K_1": "nn", "K_2": "nn", "Phi_1": "nD", "Phi_2": "nm"},
    hints=("Use each fact in a link of its own.", "vᵀΦΦᵀv is the squared length of which vector?"),
)
prove_weighting_rule = _proof(
    "sum(sum(v[i] * f[i] * K[i, j] * f[j] * v[j], j), i) >= 0",
    "K = Phi @ Phi.T",
    shapes={"f": "n"},
    hints=(
        "By the fact, `K[i, j]` is `Phi[i].T @ Phi[j]`. Move each sum inside the inner product.",
        "Both sides of the inner product are the same vector. In matrices, `diag(f) @ v` has entries fᵢvᵢ.",
    ),
)
prove_warping_rule = _proof(
    "v.T @ K @ v >= 0",
    "K_3 = Phi_3 @ Phi_3.T",
    "K = S @ K_3 @ S.T",
    shapes={"K_3": "mm", "Phi_3": "mD", "S": "nm"},
    hints=("Write K with the features of k₃.", "Then split the product in the middle."),
)
prove_gaussian_factors = _proof(
    "exp(-norm(x - z)**2 / (2*lengthscale**2)) = f_x * exp(x.T @ z / lengthscale**2) * f_z",
    "f_x = exp(-norm(x)**2 / (2*lengthscale**2))",
    "f_z = exp(-norm(z)**2 / (2*lengthscale**2))",
    shapes={"f_x": "", "f_z": ""},
    hints=(
        "Expand ‖x − z‖² into three terms.",
        "The exponential of a sum is a product, and that is algebra.",
    ),
)

settle_max = _verdict(
    judges.on_numbers,
    judges.settles_max,
    "Write out the Gram matrix of two points. What is its determinant?",
    "Work out vᵀKv for v = (1, −1). It would be a squared distance.",
)
settle_min = _verdict(
    judges.on_numbers,
    judges.settles_min,
    "min(x, z) counts something: the thresholds t = 1, 2, … that both numbers reach.",
    "A count of the things that two points share is an inner product of vectors of 0s and 1s.",
)
settle_log = _verdict(
    judges.on_half_line,
    judges.settles_log,
    "Its series has negative coefficients, so rule 3 says nothing. That is a reason to search.",
    "Test Cauchy–Schwarz on two points that are far apart.",
)
settle_gcd = _verdict(
    judges.on_numbers,
    judges.settles_gcd,
    "d divides gcd(x, z) just when it divides both x and z.",
    "Give each d a feature that is 0 unless d divides x. What size makes Gauss's sum appear?",
)
settle_overlap = _verdict(
    judges.on_sets,
    judges.settles_overlap,
    "Think of the window in lesson 5.",
    "Can A overlap B, and B overlap C, while A and C have nothing in common?",
)
settle_shared_subsets = _verdict(
    judges.on_sets,
    judges.settles_shared_subsets,
    "What is the inner product of the rows of 0s and 1s that stand for A and B?",
    "2 to the power t is the exponential of a multiple of t.",
)
