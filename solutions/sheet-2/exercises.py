"""Sheet 2: what each proof must show, from which facts, and the hints."""

from typing import Any

from kernelcourse.exercises.proofs import Proof
from kernelgrade.authoring.declaration import Declaration


def _proof(goal: str, *facts: str, hints: tuple[str, ...], **details: Any) -> Declaration:
    return Declaration(inputs=lambda rng: [()], judge=Proof(goal, facts, **details), hints=hints)


GRAM = "K = Phi @ Phi.T"
POINTS = {"phi_x": "D", "phi_z": "D", "k_xx": "1", "k_zz": "1", "k_xz": "1", "f_x": "1"}
PRICES, SLACKS = (0.1, 0.2, 0.25), (1, 2, 3)
SVC = {
    "given": (
        "L = lambda w, xi: 1/n * sum(xi[i], i) + lam * norm(w)**2"
        " - sum(beta[i] * (xi[i] + y[i] * w.T @ Phi[i] - 1), i) - sum(gamma[i] * xi[i], i)",
        "Y = diag(y)",
    ),
    "entries": {"y": (-1, 1), "beta": PRICES, "gamma": PRICES, "xi": SLACKS},
}
W, GAMMA = "w = 1/(2*lam) * sum(beta[i] * y[i] * Phi[i], i)", "gamma = 1/n * ones - beta"

prove_kernel_distance = _proof(
    "norm(phi_x - phi_z)**2 = k_xx - 2*k_xz + k_zz",
    "k_xx = phi_x.T @ phi_x",
    "k_xz = phi_x.T @ phi_z",
    "k_zz = phi_z.T @ phi_z",
    shapes=POINTS,
    hints=(
        "A squared norm is an inner product. Multiply it out.",
        "Then name one inner product in each link.",
    ),
)
prove_rkhs_norm = _proof(
    "norm(w)**2 = c.T @ K @ c",
    "w = Phi.T @ c",
    GRAM,
    hints=("Substitute for w.", "The transpose of Φᵀc is cᵀΦ."),
)
prove_reproducing_bound = _proof(
    "norm(w)**2 >= f_x**2 / k_xx",
    "f_x = w.T @ phi_x",
    "k_xx = phi_x.T @ phi_x",
    shapes=POINTS | {"k_xx": ""},
    nonzero=("phi_x",),
    hints=(
        "On paper, expand ‖w − tφ(x)‖², and find the number t that makes it least.",
        "With that t, ‖w‖² is ‖w − tφ(x)‖² plus something. Use the facts on the something, one at a time.",
        "It is easier from the other end: add the square to the smaller side, with `<=`, and then expand.",
    ),
)
prove_svc_flat_in_w = _proof(
    "grad(L(w, xi), w) = 0",
    W,
    **SVC,
    hints=("Only two terms of L hold w.", "The gradient of wᵀb is b, and that of ‖w‖² is 2w."),
)
prove_svc_flat_in_xi = _proof(
    "grad(L(w, xi), xi) = 0",
    GAMMA,
    **SVC,
    hints=("What multiplies ξᵢ in L? There are three terms.", "A sum of the entries of ξ is `ones.T @ xi`."),
)
prove_svc_least = _proof(
    "L(w + h, xi + u) >= L(w, xi)",
    W,
    GAMMA,
    **SVC,
    shapes={"u": "n"},
    hints=(
        "The difference of the two sides has terms linear in h, terms linear in u, and one more.",
        "The linear terms are hᵀ and uᵀ times the two gradients. Each fact removes one of them.",
    ),
)
prove_svc_dual = _proof(
    "L(w, xi) = sum(beta[i], i) - 1/(4*lam) * sum(sum(beta[i]*beta[j]*y[i]*y[j]*K[i, j], j), i)",
    W,
    GAMMA,
    GRAM,
    **SVC,
    hints=(
        "First remove the slacks, with fact 2.",
        "Fact 1 says that the sum of βᵢyᵢφ(xᵢ) is 2λw. So what is the sum of βᵢyᵢwᵀφ(xᵢ)?",
        "Write out what is left of ‖w‖², and only then bring in K.",
    ),
)
prove_svr_dual = _proof(
    "L(w, xi, zeta)",
    "grad(L(w, xi, zeta), w) = 0",
    "grad(L(w, xi, zeta), xi) = 0",
    "grad(L(w, xi, zeta), zeta) = 0",
    GRAM,
    given=(
        "L = lambda w, xi, zeta: 1/n * sum(xi[i] + zeta[i], i) + lam * norm(w)**2"
        " - sum(alpha[i] * (xi[i] + eps - y[i] + w.T @ Phi[i]), i) - sum(gamma[i] * xi[i], i)"
        " - sum(beta[i] * (zeta[i] + eps + y[i] - w.T @ Phi[i]), i) - sum(delta[i] * zeta[i], i)",
        "r = y - Phi @ w",
    ),
    in_terms_of=("alpha", "beta", "K", "y", "eps", "lam"),
    shapes={"alpha": "n", "delta": "n", "zeta": "n", "eps": ""},
    solve_for=("w", "gamma", "delta"),
    entries={"alpha": (0.05, 0.3), "beta": PRICES, "xi": SLACKS, "zeta": SLACKS},
    hints=(
        "Work out the three gradients on paper, and test each with `scratch`.",
        "Each kind of slack cancels in a link of its own. Then α and β meet w only through their difference.",
    ),
)
