"""Model-written answers to sheet 1, each with the verdict that it must get.

Each proof's first three chains are first tries, written from the sheet alone.
tests/journeys/test_proofs.py also corrupts each link of the masters' chains.
"""

import math

import numpy as np

import kernelcourse as kc
from kernelgrade.authoring.answers import harmless, right, wrong


@right("prove_same_core")
def same_core_careful():
    return """
    Phi @ Phi.T
    = (U @ Sigma @ V.T) @ (U @ Sigma @ V.T).T
    = U @ Sigma @ V.T @ V @ Sigma.T @ U.T
    = U @ Sigma @ I_r @ Sigma @ U.T
    = U @ Sigma**2 @ U.T
    """


@right("prove_same_core")
def same_core_another_way():
    return """
    U @ Sigma**2 @ U.T
    = U @ Sigma @ V.T @ V @ Sigma @ U.T
    = Phi @ V @ Sigma @ U.T
    = Phi @ Phi.T
    """


@right("prove_same_core")
def same_core_hurried():
    return "ΦΦᵀ = UΣVᵀVΣUᵀ = UΣ^2Uᵀ"


@wrong("prove_same_core", told="shapes do not fit")
def same_core_slip():
    return "Phi @ Phi.T = U @ Sigma @ V.T @ U @ Sigma @ V.T"


@wrong("prove_same_core", told="Link 1 is true, but")
def same_core_jump():
    return "Phi @ Phi.T = U @ Sigma**2 @ U.T"


@wrong("prove_same_core", told="only")
def same_core_circle():
    return "Phi @ Phi.T = Phi @ Phi.T"


@wrong("prove_same_core", told="Link 1 is false")
def same_core_lost_factor():
    return "Phi @ Phi.T = 2 * (Phi @ Phi.T)"


@wrong("prove_same_core", told="cannot be read")
def same_core_open_bracket():
    return "Phi @ Phi.T = ("


@right("prove_stationary")
def stationary_careful():
    return """
    grad(J(w), w)
    = grad(1/n*norm(Phi @ w - y)**2 + lam*norm(w)**2, w)
    = 2/n * Phi.T @ (Phi @ w - y) + 2*lam*w
    = 2/n * ((Phi.T @ Phi + n*lam*I_D) @ w - Phi.T @ y)
    = 2/n*(Phi.T @ y - Phi.T @ y)
    = 0
    """


@right("prove_stationary")
def stationary_another_way():
    return """
    0
    = 2/n*(Phi.T @ Phi @ w + n*lam*w - Phi.T @ y)
    = grad(J(w), w)
    """


@right("prove_stationary")
def stationary_hurried():
    return "grad(J(w),w) = 2Φᵀ(Φw-y)/n + 2λw = 0"


@wrong("prove_stationary", told="Link 1 is false")
def stationary_slip():
    return "grad(J(w), w) = 2 * Phi.T @ (Phi @ w - y) + 2*lam*w = 0"


@wrong("prove_stationary", told="Link 1 is true, but")
def stationary_jump():
    return "grad(J(w), w) = 0"


@wrong("prove_stationary", told="only")
def stationary_circle():
    return "grad(J(w), w) = grad(J(w), w)"


@wrong("prove_stationary", told="Link 1 is false")
def stationary_lost_factor():
    return "grad(J(w), w) = grad(J(w), w) + w"


@wrong("prove_stationary", told="cannot be read")
def stationary_open_bracket():
    return "grad(J(w), w) = ("


@right("prove_minimum")
def minimum_careful():
    return """
    J(w + h)
    = 1/n*norm(Phi @ (w+h) - y)**2 + lam*norm(w+h)**2
    = J(w) + 2/n*h.T @ ((Phi.T @ Phi + n*lam*I_D) @ w - Phi.T @ y) + 1/n*norm(Phi @ h)**2 + lam*norm(h)**2
    = J(w) + 1/n*norm(Phi @ h)**2 + lam*norm(h)**2
    >= J(w) + lam*norm(h)**2
    >= J(w)
    """


@right("prove_minimum")
def minimum_another_way():
    return """
    J(w)
    <= J(w) + h.T @ (Phi.T @ Phi/n + lam*I_D) @ h
    = J(w+h)
    """


@right("prove_minimum")
def minimum_hurried():
    return "J(w+h) = J(w) + ‖Φh‖²/n + λ‖h‖² >= J(w)"


@wrong("prove_minimum", told="Link 1 is false")
def minimum_slip():
    return "J(w + h) = J(w) + lam*norm(h)**2 >= J(w)"


@wrong("prove_minimum", told="Link 1 is true, but")
def minimum_jump():
    return "J(w + h) >= J(w)"


@wrong("prove_minimum", told="only")
def minimum_circle():
    return "J(w + h) = J(w + h)"


@wrong("prove_minimum", told="Link 1 is false")
def minimum_lost_factor():
    return "J(w + h) = 2 * (J(w + h))"


@wrong("prove_minimum", told="cannot be read")
def minimum_open_bracket():
    return "J(w + h) = ("


@right("prove_v_moves")
def v_moves_careful():
    return """
    (Phi.T @ Phi + n*lam*I_D) @ V
    = Phi.T @ Phi @ V + n*lam*V
    = V @ Sigma @ U.T @ U @ Sigma @ V.T @ V + n*lam*V
    = V @ Sigma**2 @ V.T @ V + n*lam*V
    = V @ Sigma**2 + n*lam*V
    = V @ (Sigma**2 + n*lam*I_r)
    """


@right("prove_v_moves")
def v_moves_another_way():
    return """
    V @ (Sigma**2 + n*lam*I_r)
    = V @ Sigma @ U.T @ U @ Sigma + n*lam*V
    = Phi.T @ U @ Sigma + n*lam*V
    = Phi.T @ U @ Sigma @ V.T @ V + n*lam*V
    = (Phi.T @ Phi + n*lam*I_D) @ V
    """


@right("prove_v_moves")
def v_moves_hurried():
    return "(ΦᵀΦ + nλI_D)V = VΣUᵀUΣVᵀV + nλV = VΣUᵀUΣ + nλV = V(Σ^2 + nλI_r)"


@wrong("prove_v_moves", told="shapes do not fit")
def v_moves_slip():
    return "(Phi.T @ Phi + n*lam*I_D) @ V = (Phi.T @ U @ U.T @ Phi + n*lam*I_D) @ V @ V.T"


@wrong("prove_v_moves", told="Link 1 is true, but")
def v_moves_slip_again():
    return "(Phi.T @ Phi + n*lam*I_D) @ V = V @ Sigma**2 @ V.T @ V + n*lam*V = V @ (Sigma**2 + n*lam*I_r)"


@wrong("prove_v_moves", told="Link 1 is true, but")
def v_moves_jump():
    return "(Phi.T @ Phi + n*lam*I_D) @ V = V @ (Sigma**2 + n*lam*I_r)"


@wrong("prove_v_moves", told="only")
def v_moves_circle():
    return "(Phi.T @ Phi + n*lam*I_D) @ V = (Phi.T @ Phi + n*lam*I_D) @ V"


@wrong("prove_v_moves", told="Link 1 is false")
def v_moves_lost_factor():
    return "(Phi.T @ Phi + n*lam*I_D) @ V = 2 * ((Phi.T @ Phi + n*lam*I_D) @ V)"


@wrong("prove_v_moves", told="cannot be read")
def v_moves_open_bracket():
    return "(Phi.T @ Phi + n*lam*I_D) @ V = ("


@right("prove_v_passes_inverse")
def v_passes_inverse_careful():
    return """
    inv(A) @ V
    = inv(A) @ V @ I_r
    = inv(A) @ V @ C @ inv(C)
    = inv(A) @ A @ V @ inv(C)
    = V @ inv(C)
    """


@right("prove_v_passes_inverse")
def v_passes_inverse_another_way():
    return """
    V @ inv(Sigma**2 + n*lam*I_r)
    = inv(A) @ (Phi.T @ Phi + n*lam*I_D) @ V @ inv(C)
    = inv(A) @ V @ (Sigma**2 + n*lam*I_r) @ inv(C)
    = inv(Phi.T @ Phi + n*lam*I_D) @ V
    """


@right("prove_v_passes_inverse")
def v_passes_inverse_hurried():
    return "A^-1 V = A^-1 V C C^-1 = A^-1AVC^-1 = VC^-1"


@wrong("prove_v_passes_inverse", told="Link 1 is false")
def v_passes_inverse_slip():
    return "inv(A) @ V = inv(A) @ V @ C = V @ inv(C)"


@wrong("prove_v_passes_inverse", told="Link 1 is true, but")
def v_passes_inverse_jump():
    return "inv(A) @ V = V @ inv(C)"


@wrong("prove_v_passes_inverse", told="only")
def v_passes_inverse_circle():
    return "inv(A) @ V = inv(A) @ V"


@wrong("prove_v_passes_inverse", told="Link 1 is false")
def v_passes_inverse_lost_factor():
    return "inv(A) @ V = 2 * (inv(A) @ V)"


@wrong("prove_v_passes_inverse", told="cannot be read")
def v_passes_inverse_open_bracket():
    return "inv(A) @ V = ("


@right("prove_u_passes_inverse")
def u_passes_inverse_careful():
    return """
    inv(C) @ U.T
    = inv(C) @ U.T @ B @ inv(B)
    = inv(C) @ U.T @ (Phi @ Phi.T + n*lam*I_n) @ inv(B)
    = inv(C) @ U.T @ (U @ Sigma @ V.T @ V @ Sigma @ U.T + n*lam*I_n) @ inv(B)
    = inv(C) @ U.T @ (U @ Sigma**2 @ U.T + n*lam*I_n) @ inv(B)
    = inv(C) @ (Sigma**2 @ U.T + n*lam*U.T) @ inv(B)
    = inv(C) @ C @ U.T @ inv(B)
    = U.T @ inv(B)
    """


@right("prove_u_passes_inverse")
def u_passes_inverse_another_way():
    return """
    U.T @ inv(B)
    = inv(C) @ C @ U.T @ inv(B)
    = inv(C) @ (U.T @ U @ Sigma**2 @ U.T + n*lam*U.T) @ inv(B)
    = inv(C) @ (U.T @ U @ Sigma @ V.T @ V @ Sigma @ U.T + n*lam*U.T) @ inv(B)
    = inv(C) @ U.T @ B @ inv(B)
    = inv(C) @ U.T
    """


@right("prove_u_passes_inverse")
def u_passes_inverse_hurried():
    return """
    C^-1 Uᵀ = C^-1 UᵀB B^-1 = C^-1 (UᵀUΣVᵀVΣUᵀ + nλUᵀ) B^-1 = C^-1 (ΣVᵀVΣUᵀ + nλUᵀ) B^-1 = C^-1 C Uᵀ B^-1
    = UᵀB^-1
    """


@wrong("prove_u_passes_inverse", told="Link 2 is true, but")
def u_passes_inverse_slip():
    return "inv(C) @ U.T = inv(C) @ U.T @ B @ inv(B) = inv(C) @ C @ U.T @ inv(B) = U.T @ inv(B)"


@wrong("prove_u_passes_inverse", told="Link 1 is true, but")
def u_passes_inverse_jump():
    return "inv(C) @ U.T = U.T @ inv(B)"


@wrong("prove_u_passes_inverse", told="only")
def u_passes_inverse_circle():
    return "inv(C) @ U.T = inv(C) @ U.T"


@wrong("prove_u_passes_inverse", told="Link 1 is false")
def u_passes_inverse_lost_factor():
    return "inv(C) @ U.T = 2 * (inv(C) @ U.T)"


@wrong("prove_u_passes_inverse", told="cannot be read")
def u_passes_inverse_open_bracket():
    return "inv(C) @ U.T = ("


@right("prove_representer")
def representer_careful():
    return """
    w
    = inv(A) @ Phi.T @ y
    = inv(A) @ V @ Sigma @ U.T @ y
    = V @ inv(C) @ Sigma @ U.T @ y
    = V @ Sigma @ inv(C) @ U.T @ y
    = V @ Sigma @ U.T @ inv(B) @ y
    = Phi.T @ inv(B) @ y
    = Phi.T @ c
    """


@right("prove_representer")
def representer_another_way():
    return """
    Phi.T @ c
    = V @ Sigma @ U.T @ c
    = V @ Sigma @ U.T @ inv(B) @ y
    = V @ inv(C) @ Sigma @ U.T @ y
    = inv(A) @ V @ Sigma @ U.T @ y
    = inv(A) @ Phi.T @ y
    = w
    """


@right("prove_representer")
def representer_hurried():
    return "w = A^-1Φᵀy = A^-1VΣUᵀy = VΣC^-1Uᵀy = VΣUᵀB^-1y = VΣUᵀc = Φᵀc"


@wrong("prove_representer", told="Link 2 is true, but")
def representer_slip():
    return "w = inv(A) @ Phi.T @ y = Phi.T @ inv(B) @ y = Phi.T @ c"


@wrong("prove_representer", told="Link 1 is true, but")
def representer_jump():
    return "w = Phi.T @ c"


@wrong("prove_representer", told="only")
def representer_circle():
    return "w = w"


@wrong("prove_representer", told="Link 1 is false")
def representer_lost_factor():
    return "w = 2 * (w)"


@wrong("prove_representer", told="cannot be read")
def representer_open_bracket():
    return "w = ("


@right("prove_push_through")
def push_through_careful():
    return """
    inv(A) @ Phi.T
    = inv(A) @ Phi.T @ B @ inv(B)
    = inv(A) @ (Phi.T @ Phi @ Phi.T + n*lam*Phi.T) @ inv(B)
    = inv(A) @ A @ Phi.T @ inv(B)
    = Phi.T @ inv(B)
    """


@right("prove_push_through")
def push_through_another_way():
    return """
    Phi.T @ inv(B)
    = Phi.T @ inv(B) + inv(A) @ (Phi.T @ B - A @ Phi.T) @ inv(B)
    = inv(A) @ Phi.T @ B @ inv(B)
    = inv(A) @ Phi.T
    """


@right("prove_push_through")
def push_through_hurried():
    return "A^-1Φᵀ = A^-1 A Φᵀ B^-1 = ΦᵀB^-1"


@wrong("prove_push_through", told="shapes do not fit")
def push_through_slip():
    return "inv(A) @ Phi.T = Phi.T @ inv(A)"


@wrong("prove_push_through", told="Link 1 is true, but")
def push_through_jump():
    return "inv(A) @ Phi.T = Phi.T @ inv(B)"


@wrong("prove_push_through", told="only")
def push_through_circle():
    return "inv(A) @ Phi.T = inv(A) @ Phi.T"


@wrong("prove_push_through", told="Link 1 is false")
def push_through_lost_factor():
    return "inv(A) @ Phi.T = 2 * (inv(A) @ Phi.T)"


@wrong("prove_push_through", told="cannot be read")
def push_through_open_bracket():
    return "inv(A) @ Phi.T = ("


@right("prove_pythagoras")
def pythagoras_careful():
    return """
    norm(w)**2
    = norm(w_span + w_perp)**2
    = norm(w_span)**2 + 2*w_span.T @ w_perp + norm(w_perp)**2
    = norm(w_span)**2 + 2*c.T @ Phi @ w_perp + norm(w_perp)**2
    = norm(w_span)**2 + 0 + norm(w_perp)**2
    """


@right("prove_pythagoras")
def pythagoras_another_way():
    return """
    norm(w_span)**2 + norm(w_perp)**2
    = norm(Phi.T @ c)**2 + norm(w_perp)**2
    = norm(Phi.T @ c + w_perp)**2
    = norm(w_span + w_perp)**2
    = w.T @ w
    = norm(w)**2
    """


@right("prove_pythagoras")
def pythagoras_hurried():
    return "‖w‖² = ‖w_span+w_perp‖² = ‖w_span‖² + 2cᵀΦw_perp + ‖w_perp‖² = ‖w_span‖² + ‖w_perp‖²"


@right("prove_pythagoras")
def pythagoras_unusual():
    return """
    ‖w‖²
    = ‖w_span + w_perp‖²
    = ‖Φᵀc + w_perp‖²
    = ‖Φᵀc‖² + 2 cᵀ(Φ w_perp) + ‖w_perp‖²
    = ‖Φᵀc‖² + 2 * c.T @ 0 + ‖w_perp‖²
    = ‖w_span‖² + ‖w_perp‖²
    """


@wrong("prove_pythagoras", told="Link 1 is false")
def pythagoras_slip():
    return "norm(w)**2 = (norm(w_span) + norm(w_perp))**2"


@wrong("prove_pythagoras", told="Link 1 is true, but")
def pythagoras_jump():
    return "norm(w)**2 = norm(w_span)**2 + norm(w_perp)**2"


@wrong("prove_pythagoras", told="only")
def pythagoras_circle():
    return "norm(w)**2 = norm(w)**2"


@wrong("prove_pythagoras", told="Link 1 is false")
def pythagoras_lost_factor():
    return "norm(w)**2 = 2 * (norm(w)**2)"


@wrong("prove_pythagoras", told="cannot be read")
def pythagoras_open_bracket():
    return "norm(w)**2 = ("


@right("prove_sum_rule")
def sum_rule_careful():
    return """
    v.T @ (a*K_1 + b*K_2) @ v
    = a*v.T @ K_1 @ v + b*v.T @ K_2 @ v
    = a*v.T @ Phi_1 @ Phi_1.T @ v + b*v.T @ K_2 @ v
    = a*norm(Phi_1.T @ v)**2 + b*v.T @ K_2 @ v
    >= b*v.T @ K_2 @ v
    = b*norm(Phi_2.T @ v)**2
    >= 0
    """


@right("prove_sum_rule")
def sum_rule_another_way():
    return """
    0
    <= a*norm(Phi_1.T @ v)**2 + b*norm(Phi_2.T @ v)**2
    = a*norm(Phi_1.T @ v)**2 + b*v.T @ K_2 @ v
    = v.T @ (a*K_1 + b*K_2) @ v
    """


@right("prove_sum_rule")
def sum_rule_hurried():
    return "vᵀ(aK_1+bK_2)v = vᵀ(aΦ_1Φ_1ᵀ + bK_2)v = a‖Φ_1ᵀv‖² + b‖Φ_2ᵀv‖² >= 0"


@wrong("prove_sum_rule", told="Link 1 is false")
def sum_rule_slip():
    return "v.T @ (a*K_1 + b*K_2) @ v = a * norm(Phi_1.T @ v) + b * v.T @ K_2 @ v"


@wrong("prove_sum_rule", told="Link 1 is true, but")
def sum_rule_jump():
    return "v.T @ (a*K_1 + b*K_2) @ v >= 0"


@wrong("prove_sum_rule", told="only")
def sum_rule_circle():
    return "v.T @ (a*K_1 + b*K_2) @ v = v.T @ (a*K_1 + b*K_2) @ v"


@wrong("prove_sum_rule", told="Link 1 is false")
def sum_rule_lost_factor():
    return "v.T @ (a*K_1 + b*K_2) @ v = 2 * (v.T @ (a*K_1 + b*K_2) @ v)"


@wrong("prove_sum_rule", told="cannot be read")
def sum_rule_open_bracket():
    return "v.T @ (a*K_1 + b*K_2) @ v = ("


@right("prove_weighting_rule")
def weighting_rule_careful():
    return """
    sum(sum(v[i] * f[i] * K[i, j] * f[j] * v[j], j), i)
    = sum(sum(v[i]*f[i]*(Phi[i].T @ Phi[j])*f[j]*v[j], j), i)
    = sum(v[i]*f[i]*Phi[i], i).T @ sum(v[j]*f[j]*Phi[j], j)
    = norm(sum(v[i]*f[i]*Phi[i], i))**2
    >= 0
    """


@right("prove_weighting_rule")
def weighting_rule_another_way():
    return """
    0
    <= norm(Phi.T @ diag(f) @ v)**2
    = (diag(v) @ f).T @ K @ diag(f) @ v
    = sum(sum(v[i] * f[i] * K[i, j] * f[j] * v[j], j), i)
    """


@right("prove_weighting_rule")
def weighting_rule_hurried():
    return "vᵀdiag(f)K diag(f)v = ‖Φᵀdiag(f)v‖² >= 0"


@right("prove_weighting_rule")
def weighting_rule_unusual():
    return "0 <= ‖sum(fᵢ vᵢ Phi[i], i)‖² = sum(sum(v_i v_j f_i f_j K_ij, i), j)"


@wrong("prove_weighting_rule", told="Link 1 is false")
def weighting_rule_slip():
    return "sum(sum(v[i] * f[i] * K[i, j] * f[j] * v[j], j), i) = sum(v[i]**2 * f[i]**2 * K[i, i], i) >= 0"


@wrong("prove_weighting_rule", told="Link 1 may be true")
def weighting_rule_jump():
    return "sum(sum(v[i] * f[i] * K[i, j] * f[j] * v[j], j), i) >= 0"


@wrong("prove_weighting_rule", told="only")
def weighting_rule_circle():
    return """
    sum(sum(v[i] * f[i] * K[i, j] * f[j] * v[j], j), i)
    = sum(sum(v[i] * f[i] * K[i, j] * f[j] * v[j], j), i)
    """


@wrong("prove_weighting_rule", told="Link 1 is false")
def weighting_rule_lost_factor():
    return """
    sum(sum(v[i] * f[i] * K[i, j] * f[j] * v[j], j), i)
    = 2 * (sum(sum(v[i] * f[i] * K[i, j] * f[j] * v[j], j), i))
    """


@wrong("prove_weighting_rule", told="cannot be read")
def weighting_rule_open_bracket():
    return "sum(sum(v[i] * f[i] * K[i, j] * f[j] * v[j], j), i) = ("


@right("prove_warping_rule")
def warping_rule_careful():
    return """
    v.T @ K @ v
    = v.T @ S @ K_3 @ S.T @ v
    = v.T @ S @ Phi_3 @ Phi_3.T @ S.T @ v
    = (Phi_3.T @ S.T @ v).T @ (Phi_3.T @ S.T @ v)
    = norm(Phi_3.T @ S.T @ v)**2
    >= 0
    """


@right("prove_warping_rule")
def warping_rule_another_way():
    return """
    0
    <= norm((S @ Phi_3).T @ v)**2
    = (S.T @ v).T @ K_3 @ (S.T @ v)
    = v.T @ K @ v
    """


@right("prove_warping_rule")
def warping_rule_hurried():
    return "vᵀKv = vᵀSK_3Sᵀv = ‖vᵀSΦ_3‖² >= 0"


@wrong("prove_warping_rule", told="shapes do not fit")
def warping_rule_slip():
    return "v.T @ K @ v = v.T @ K_3 @ v"


@wrong("prove_warping_rule", told="Link 1 is true, but")
def warping_rule_jump():
    return "v.T @ K @ v >= 0"


@wrong("prove_warping_rule", told="only")
def warping_rule_circle():
    return "v.T @ K @ v = v.T @ K @ v"


@wrong("prove_warping_rule", told="Link 1 is false")
def warping_rule_lost_factor():
    return "v.T @ K @ v = 2 * (v.T @ K @ v)"


@wrong("prove_warping_rule", told="cannot be read")
def warping_rule_open_bracket():
    return "v.T @ K @ v = ("


@right("prove_gaussian_factors")
def gaussian_factors_careful():
    return """
    exp(-norm(x - z)**2 / (2*lengthscale**2))
    = exp(-(norm(x)**2 - 2*x.T @ z + norm(z)**2) / (2*lengthscale**2))
    = exp(-norm(x)**2/(2*lengthscale**2)) * exp(x.T @ z/lengthscale**2)
      * exp(-norm(z)**2/(2*lengthscale**2))
    = f_x * exp(x.T @ z/lengthscale**2) * exp(-norm(z)**2/(2*lengthscale**2))
    = f_x * exp(x.T @ z / lengthscale**2) * f_z
    """


@right("prove_gaussian_factors")
def gaussian_factors_another_way():
    return """
    f_x * exp(x.T @ z / lengthscale**2) * f_z
    = f_x * exp(z.T @ x / lengthscale**2) / exp(z.T @ z/(2*lengthscale**2))
    = exp((2*x.T @ z - x.T @ x - z.T @ z)/(2*lengthscale**2))
    = exp(-norm(x - z)**2 / (2*lengthscale**2))
    """


@right("prove_gaussian_factors")
def gaussian_factors_hurried():
    return "exp(-‖x-z‖²/(2ℓ^2)) = f_x exp(xᵀz/ℓ^2 - ‖z‖²/(2ℓ^2)) = f_x f_z exp(xᵀz/ℓ^2)"


@wrong("prove_gaussian_factors", told="Link 1 is false")
def gaussian_factors_slip():
    return """
    exp(-norm(x - z)**2 / (2*lengthscale**2))
    = exp(-norm(x)**2 / (2*lengthscale**2)) * exp(x.T @ z / (2*lengthscale**2))
      * exp(-norm(z)**2 / (2*lengthscale**2))
    """


@wrong("prove_gaussian_factors", told="Link 1 is true, but")
def gaussian_factors_jump():
    return "exp(-norm(x - z)**2 / (2*lengthscale**2)) = f_x * exp(x.T @ z / lengthscale**2) * f_z"


@wrong("prove_gaussian_factors", told="only")
def gaussian_factors_circle():
    return "exp(-norm(x - z)**2 / (2*lengthscale**2)) = exp(-norm(x - z)**2 / (2*lengthscale**2))"


@wrong("prove_gaussian_factors", told="Link 1 is false")
def gaussian_factors_lost_factor():
    return "exp(-norm(x - z)**2 / (2*lengthscale**2)) = 2 * (exp(-norm(x - z)**2 / (2*lengthscale**2)))"


@wrong("prove_gaussian_factors", told="cannot be read")
def gaussian_factors_open_bracket():
    return "exp(-norm(x - z)**2 / (2*lengthscale**2)) = ("


DIVISORS = np.arange(1, 13)
TOTIENTS = np.array([1, 1, 2, 2, 4, 2, 6, 4, 6, 4, 10, 4])
GCDS = np.gcd.outer(DIVISORS, DIVISORS)


@right("settle_max")
def max_far_apart():
    return [1, 12], [1, -1]


@right("settle_max")
def max_three_points():
    return np.array([2, 3, 5]), np.array([1, 0, -1])


@right("settle_max")
def max_tiny_v():
    return (1, 2), (1e-200, -1e-200)


@wrong("settle_max", told="another function")
def max_as_linear():
    return kc.Linear()


@wrong("settle_max", told="not negative")
def max_positive_form():
    return [2, 3], [1, 1]


@wrong("settle_max", told="not negative")
def max_zero_v():
    return [2, 3], [0, 0]


@wrong("settle_max", told="each with its entry")
def max_short_v():
    return [2, 3], [1]


@wrong("settle_max", told="Return either")
def max_bare_verdict():
    return False


@wrong("settle_max", told="outside")
def max_outside_the_domain():
    return [-0.5, 1], [1, 0]


@right("settle_min")
def min_with_spare_thresholds():
    return kc.Linear().compose(lambda X: np.arange(20) < X)


@right("settle_min")
def min_as_a_sum():
    return sum((kc.Linear().compose(lambda X, t=t: t <= X) for t in range(2, 13)), 0 * kc.Linear()) + 1


@right("settle_min")
def min_by_a_loop():
    return kc.Linear().compose(lambda X: [[t <= x for t in range(1, 13)] for x in X.squeeze()])


@right("settle_min")
def min_by_a_table():
    return kc.Linear().compose(lambda X: np.tri(12)[X[:, 0].astype(int) - 1])


@wrong("settle_min", told="each point alone")
def min_ignoring_the_points():
    return kc.Linear().compose(lambda X: np.tri(len(X)))


@wrong("settle_min", told="each point alone")
def min_by_place_in_the_batch():
    return kc.Linear().compose(lambda X: np.tri(len(X), 12))


@wrong("settle_min", told="another function")
def min_as_linear():
    return kc.Linear()


@wrong("settle_min", told="not negative")
def min_positive_form():
    return [2, 3], [1, 1]


@wrong("settle_min", told="not negative")
def min_zero_v():
    return [2, 3], [0, 0]


@wrong("settle_min", told="each with its entry")
def min_short_v():
    return [2, 3], [1]


@wrong("settle_min", told="Return either")
def min_bare_verdict():
    return False


@wrong("settle_min", told="outside")
def min_outside_the_domain():
    return [-0.5, 1], [1, 0]


@right("settle_log")
def log_close_together():
    return [1, 2], [1.58, -1]


@right("settle_log")
def log_far_apart():
    return [1, 1000], [10, -1]


@right("settle_log")
def log_three_points():
    return [0, 0.5, 8], [5, 7, -3]


@wrong("settle_log", told="another function")
def log_as_linear():
    return kc.Linear()


@wrong("settle_log", told="not negative")
def log_positive_form():
    return [2, 3], [1, 1]


@wrong("settle_log", told="not negative")
def log_zero_v():
    return [2, 3], [0, 0]


@wrong("settle_log", told="each with its entry")
def log_short_v():
    return [2, 3], [1]


@wrong("settle_log", told="Return either")
def log_bare_verdict():
    return False


@wrong("settle_log", told="outside")
def log_outside_the_domain():
    return [-0.5, 1], [1, 0]


@right("settle_gcd")
def gcd_by_a_table():
    return kc.Linear().compose(lambda X: np.equal(X % DIVISORS, 0) * np.sqrt(TOTIENTS))


@right("settle_gcd")
def gcd_by_cholesky():
    return kc.Linear().compose(lambda X: np.linalg.cholesky(GCDS)[X[:, 0].astype(int) - 1])


@right("settle_gcd")
def gcd_scaled():
    return 4 * kc.Linear().compose(lambda X: np.equal(X % DIVISORS, 0) * np.sqrt(TOTIENTS / 4))


@wrong("settle_gcd", told="each point alone")
def gcd_by_factoring_the_batch():
    return kc.Linear().compose(lambda X: np.linalg.cholesky(np.gcd(X.astype(int), X.astype(int).T)))


@wrong("settle_gcd", told="another function")
def gcd_as_linear():
    return kc.Linear()


@wrong("settle_gcd", told="not negative")
def gcd_positive_form():
    return [2, 3], [1, 1]


@wrong("settle_gcd", told="not negative")
def gcd_zero_v():
    return [2, 3], [0, 0]


@wrong("settle_gcd", told="each with its entry")
def gcd_short_v():
    return [2, 3], [1]


@wrong("settle_gcd", told="Return either")
def gcd_bare_verdict():
    return False


@wrong("settle_gcd", told="outside")
def gcd_outside_the_domain():
    return [-0.5, 1], [1, 0]


@right("settle_overlap")
def overlap_path():
    return [{0, 1}, {1, 2}, {2, 3}], [1, -1, 1]


@right("settle_overlap")
def overlap_star():
    return [{0}, {1}, {2}, {0, 1, 2}], [1, 1, 1, -2]


@right("settle_overlap")
def overlap_with_the_empty_set():
    return [set(), {3}, frozenset({2, 3}), {2}], [9, 2, -3, 2]


@wrong("settle_overlap", told="another function")
def overlap_as_linear():
    return kc.Linear()


@wrong("settle_overlap", told="not negative")
def overlap_positive_form():
    return [{0}, {0, 1}], [1, 1]


@wrong("settle_overlap", told="not negative")
def overlap_zero_v():
    return [{0}, {0, 1}], [0, 0]


@wrong("settle_overlap", told="each with its entry")
def overlap_short_v():
    return [{0}, {0, 1}], [1]


@wrong("settle_overlap", told="Return either")
def overlap_bare_verdict():
    return False


@right("settle_shared_subsets")
def shared_subsets_squared():
    return (np.log(2) / 2 * kc.Linear()).exp() ** 2


@right("settle_shared_subsets")
def shared_subsets_as_a_product():
    return math.prod(kc.Linear().compose(lambda X, m=m: X[:, [m]]) + 1 for m in range(4))


@right("settle_shared_subsets")
def shared_subsets_by_warping():
    return kc.Linear().exp().compose(lambda X: X * np.sqrt(np.log(2)))


@wrong("settle_shared_subsets", told="another function")
def shared_subsets_as_linear():
    return kc.Linear()


@wrong("settle_shared_subsets", told="not negative")
def shared_subsets_positive_form():
    return [{0}, {0, 1}], [1, 1]


@wrong("settle_shared_subsets", told="not negative")
def shared_subsets_zero_v():
    return [{0}, {0, 1}], [0, 0]


@wrong("settle_shared_subsets", told="each with its entry")
def shared_subsets_short_v():
    return [{0}, {0, 1}], [1]


@wrong("settle_shared_subsets", told="Return either")
def shared_subsets_bare_verdict():
    return False


harmless("settle_max", "return ([6, 4], [1, -1])", "any two different points refute it")
harmless("settle_max", "return ([3, 8], [1, -1])", "any two different points refute it")
harmless("settle_min", "return kc.Linear().compose(lambda X: np.arange(1, 26) <= X)", "spare features are 0")
harmless("settle_log", "return ([1, 4], [1.5, -1])", "it is another witness")
harmless("settle_gcd", "divisors = np.arange(1, 26)", "spare features are 0")
harmless("settle_overlap", "return ([{0}, {0, 1}, {1}], [1, -2, 1])", "it is another witness")
