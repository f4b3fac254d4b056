"""Model-written answers to sheet 2, each with the verdict that it must get.

Each proof's first three chains are first tries, written from the sheet alone.
tests/journeys/test_proofs.py also corrupts each link of the masters' chains.
"""

from kernelgrade.authoring.answers import right, wrong


@right("prove_kernel_distance")
def kernel_distance_careful():
    return """
    norm(phi_x - phi_z)**2
    = (phi_x - phi_z).T @ (phi_x - phi_z)
    = phi_x.T @ phi_x - 2*phi_x.T @ phi_z + phi_z.T @ phi_z
    = k_xx - 2*phi_x.T @ phi_z + phi_z.T @ phi_z
    = k_xx - 2*k_xz + phi_z.T @ phi_z
    = k_xx - 2*k_xz + k_zz
    """


@right("prove_kernel_distance")
def kernel_distance_another_way():
    return """
    k_xx - 2*k_xz + k_zz
    = k_xx - phi_z.T @ phi_x - phi_x.T @ phi_z + k_zz
    = k_xx - 2*phi_z.T @ phi_x + norm(phi_z)**2
    = norm(phi_z - phi_x)**2
    """


@right("prove_kernel_distance")
def kernel_distance_hurried():
    return "‖phi_x-phi_z‖² = k_xx - 2phi_xᵀphi_z + ‖phi_z‖² = k_xx - 2k_xz + ‖phi_z‖² = k_xx - 2k_xz + k_zz"


@wrong("prove_kernel_distance", told="Link 1 is false")
def kernel_distance_slip():
    return "norm(phi_x - phi_z)**2 = norm(phi_x)**2 - norm(phi_z)**2"


@wrong("prove_kernel_distance", told="Link 1 is true, but")
def kernel_distance_jump():
    return "norm(phi_x - phi_z)**2 = k_xx - 2*k_xz + k_zz"


@wrong("prove_kernel_distance", told="only")
def kernel_distance_circle():
    return "norm(phi_x - phi_z)**2 = norm(phi_x - phi_z)**2"


@wrong("prove_kernel_distance", told="Link 1 is false")
def kernel_distance_lost_factor():
    return "norm(phi_x - phi_z)**2 = 2 * (norm(phi_x - phi_z)**2)"


@wrong("prove_kernel_distance", told="cannot be read")
def kernel_distance_open_bracket():
    return "norm(phi_x - phi_z)**2 = ("


@right("prove_rkhs_norm")
def rkhs_norm_careful():
    return """
    norm(w)**2
    = w.T @ w
    = (Phi.T @ c).T @ (Phi.T @ c)
    = c.T @ Phi @ Phi.T @ c
    = c.T @ K @ c
    """


@right("prove_rkhs_norm")
def rkhs_norm_another_way():
    return """
    c.T @ K @ c
    = sum(sum(c[i]*c[j]*K[i,j], j), i)
    = sum(sum(c[i]*c[j]*Phi[i].T @ Phi[j], i), j)
    = sum(c[i]*Phi[i].T @ w, i)
    = norm(w)**2
    """


@right("prove_rkhs_norm")
def rkhs_norm_hurried():
    return "‖w‖² = ‖Φᵀc‖² = cᵀKc"


@wrong("prove_rkhs_norm", told="Link 1 is false")
def rkhs_norm_slip():
    return "norm(w)**2 = norm(c)**2"


@wrong("prove_rkhs_norm", told="Link 1 is true, but")
def rkhs_norm_jump():
    return "norm(w)**2 = c.T @ K @ c"


@wrong("prove_rkhs_norm", told="only")
def rkhs_norm_circle():
    return "norm(w)**2 = norm(w)**2"


@wrong("prove_rkhs_norm", told="Link 1 is false")
def rkhs_norm_lost_factor():
    return "norm(w)**2 = 2 * (norm(w)**2)"


@wrong("prove_rkhs_norm", told="cannot be read")
def rkhs_norm_open_bracket():
    return "norm(w)**2 = ("


@right("prove_reproducing_bound")
def reproducing_bound_careful():
    return """
    norm(w)**2
    = norm(w - f_x/k_xx*phi_x)**2 + 2*f_x/k_xx*(w.T @ phi_x) - f_x**2/k_xx**2*(phi_x.T @ phi_x)
    >= 2*f_x/k_xx*(w.T @ phi_x) - f_x**2/k_xx**2*(phi_x.T @ phi_x)
    = 2*f_x**2/k_xx - f_x**2/k_xx**2*(phi_x.T @ phi_x)
    = 2*f_x**2/k_xx - f_x**2/k_xx
    = f_x**2/k_xx
    """


@right("prove_reproducing_bound")
def reproducing_bound_another_way():
    return """
    f_x**2/k_xx
    = (w.T @ phi_x)**2/k_xx
    = (w.T @ phi_x)**2/norm(phi_x)**2
    <= (w.T @ phi_x)**2/norm(phi_x)**2 + norm(w - (w.T @ phi_x)/norm(phi_x)**2*phi_x)**2
    = norm(w)**2
    """


@right("prove_reproducing_bound")
def reproducing_bound_hurried():
    return "‖w‖² >= ‖w‖² - ‖w - (f_x/k_xx) phi_x‖² = 2f_x^2/k_xx - f_x^2‖phi_x‖²/k_xx^2 = f_x^2/k_xx"


@right("prove_reproducing_bound")
def reproducing_bound_unusual():
    return """
    w.T @ w
    = norm(k_xx*w - (w.T @ phi_x) * phi_x)^2 / k_xx^2 + (w.T @ phi_x)^2 / k_xx
    >= (w.T @ phi_x)^2 / k_xx
    = f_x^2 / k_xx
    """


@wrong("prove_reproducing_bound", told="Link 1 is false")
def reproducing_bound_slip():
    return "norm(w)**2 >= norm(w - f_x * phi_x)**2 + f_x**2 / k_xx >= f_x**2 / k_xx"


@wrong("prove_reproducing_bound", told="Link 1 may be true")
def reproducing_bound_jump():
    return "f_x**2 / k_xx <= norm(w)**2"


@wrong("prove_reproducing_bound", told="only")
def reproducing_bound_circle():
    return "f_x**2 / k_xx = f_x**2 / k_xx"


@wrong("prove_reproducing_bound", told="Link 1 is false")
def reproducing_bound_lost_factor():
    return "f_x**2 / k_xx = 2 * (f_x**2 / k_xx)"


@wrong("prove_reproducing_bound", told="cannot be read")
def reproducing_bound_open_bracket():
    return "f_x**2 / k_xx = ("


@right("prove_svc_flat_in_w")
def svc_flat_in_w_careful():
    return """
    grad(L(w, xi), w)
    = 2*lam*w - sum(beta[i]*y[i]*Phi[i], i)
    = 2*lam*(1/(2*lam)*sum(beta[i]*y[i]*Phi[i], i)) - sum(beta[i]*y[i]*Phi[i], i)
    = 0
    """


@right("prove_svc_flat_in_w")
def svc_flat_in_w_another_way():
    return """
    0
    = 2*lam*w - Phi.T @ Y @ beta
    = grad(L(w, xi), w)
    """


@right("prove_svc_flat_in_w")
def svc_flat_in_w_hurried():
    return "grad(L(w,ξ),w) = 2λw - ΦᵀYβ = 0"


@wrong("prove_svc_flat_in_w", told="Link 1 is false")
def svc_flat_in_w_slip():
    return "grad(L(w, xi), w) = lam*w - sum(beta[i] * y[i] * Phi[i], i) = 0"


@wrong("prove_svc_flat_in_w", told="Link 1 is true, but")
def svc_flat_in_w_jump():
    return "grad(L(w, xi), w) = 0"


@wrong("prove_svc_flat_in_w", told="only")
def svc_flat_in_w_circle():
    return "grad(L(w, xi), w) = grad(L(w, xi), w)"


@wrong("prove_svc_flat_in_w", told="Link 1 is false")
def svc_flat_in_w_lost_factor():
    return "grad(L(w, xi), w) = grad(L(w, xi), w) + w"


@wrong("prove_svc_flat_in_w", told="cannot be read")
def svc_flat_in_w_open_bracket():
    return "grad(L(w, xi), w) = ("


@right("prove_svc_flat_in_xi")
def svc_flat_in_xi_careful():
    return """
    grad(L(w, xi), xi)
    = 1/n*ones - beta - gamma
    = 1/n*ones - beta - (1/n*ones - beta)
    = 0
    """


@right("prove_svc_flat_in_xi")
def svc_flat_in_xi_another_way():
    return """
    0
    = gamma - gamma
    = ones/n - beta - gamma
    = grad(ones.T @ xi/n - beta.T @ xi - gamma.T @ xi, xi)
    = grad(L(w, xi), xi)
    """


@right("prove_svc_flat_in_xi")
def svc_flat_in_xi_hurried():
    return "grad(L(w,ξ),ξ) = ones/n - β - γ = 0"


@wrong("prove_svc_flat_in_xi", told="shapes do not fit")
def svc_flat_in_xi_slip():
    return "grad(L(w, xi), xi) = 1/n - beta - gamma = 0"


@wrong("prove_svc_flat_in_xi", told="Link 1 is true, but")
def svc_flat_in_xi_jump():
    return "grad(L(w, xi), xi) = 0"


@wrong("prove_svc_flat_in_xi", told="only")
def svc_flat_in_xi_circle():
    return "grad(L(w, xi), xi) = grad(L(w, xi), xi)"


@wrong("prove_svc_flat_in_xi", told="Link 1 is false")
def svc_flat_in_xi_lost_factor():
    return "grad(L(w, xi), xi) = grad(L(w, xi), xi) + xi"


@wrong("prove_svc_flat_in_xi", told="cannot be read")
def svc_flat_in_xi_open_bracket():
    return "grad(L(w, xi), xi) = ("


@right("prove_svc_least")
def svc_least_careful():
    return """
    L(w + h, xi + u)
    = L(w, xi) + 1/n*sum(u[i], i) + 2*lam*w.T @ h + lam*norm(h)**2
      - sum(beta[i]*(u[i] + y[i]*h.T @ Phi[i]), i) - sum(gamma[i]*u[i], i)
    = L(w, xi) + sum((1/n - beta[i] - gamma[i])*u[i], i) + lam*norm(h)**2
    = L(w, xi) + lam*norm(h)**2
    >= L(w, xi)
    """


@right("prove_svc_least")
def svc_least_another_way():
    return """
    L(w, xi)
    = L(w, xi + u)
    <= L(w, xi + u) + lam*norm(h)**2
    = L(w + h, xi + u)
    """


@right("prove_svc_least")
def svc_least_hurried():
    return "L(w+h,ξ+u) = L(w+h,ξ) = L(w,ξ) + λ‖h‖² >= L(w,ξ)"


@wrong("prove_svc_least", told="Link 1 is false")
def svc_least_slip():
    return "L(w + h, xi + u) = L(w, xi) >= L(w, xi)"


@wrong("prove_svc_least", told="Link 1 is true, but")
def svc_least_jump():
    return "L(w + h, xi + u) >= L(w, xi)"


@wrong("prove_svc_least", told="only")
def svc_least_circle():
    return "L(w + h, xi + u) = L(w + h, xi + u)"


@wrong("prove_svc_least", told="Link 1 is false")
def svc_least_lost_factor():
    return "L(w + h, xi + u) = 2 * (L(w + h, xi + u))"


@wrong("prove_svc_least", told="cannot be read")
def svc_least_open_bracket():
    return "L(w + h, xi + u) = ("


@right("prove_svc_dual")
def svc_dual_careful():
    return """
    L(w, xi)
    = sum((1/n - beta[i] - gamma[i])*xi[i], i) + lam*norm(w)**2 - w.T @ sum(beta[i]*y[i]*Phi[i], i)
      + sum(beta[i], i)
    = lam*norm(w)**2 - w.T @ sum(beta[i]*y[i]*Phi[i], i) + sum(beta[i], i)
    = sum(beta[i], i) - lam*norm(w)**2
    = sum(beta[i], i) - 1/(4*lam)*norm(sum(beta[i]*y[i]*Phi[i], i))**2
    = sum(beta[i], i) - 1/(4*lam) * sum(sum(beta[i]*beta[j]*y[i]*y[j]*K[i, j], j), i)
    """


@right("prove_svc_dual")
def svc_dual_another_way():
    return """
    sum(beta[i], i) - 1/(4*lam) * sum(sum(beta[i]*beta[j]*y[i]*y[j]*K[i, j], j), i)
    = ones.T @ beta - norm(Phi.T @ Y @ beta)**2/(4*lam)
    = ones.T @ beta + lam*w.T @ w - beta.T @ Y @ Phi @ w
    = L(w, xi)
    """


@right("prove_svc_dual")
def svc_dual_hurried():
    return """
    L(w,ξ) = onesᵀβ - λ‖w‖² + (ones/n-β-γ)ᵀξ = onesᵀβ - λ‖w‖² = onesᵀβ - ‖ΦᵀYβ‖²/(4λ) = onesᵀβ - βᵀYKYβ/(4λ)
    """


@wrong("prove_svc_dual", told="Link 1 is false")
def svc_dual_slip():
    return "L(w, xi) = sum(beta[i], i) + lam*norm(w)**2"


@wrong("prove_svc_dual", told="Link 1 is true, but")
def svc_dual_jump():
    return "L(w, xi) = sum(beta[i], i) - 1/(4*lam) * sum(sum(beta[i]*beta[j]*y[i]*y[j]*K[i, j], j), i)"


@wrong("prove_svc_dual", told="only")
def svc_dual_circle():
    return "L(w, xi) = L(w, xi)"


@wrong("prove_svc_dual", told="Link 1 is false")
def svc_dual_lost_factor():
    return "L(w, xi) = 2 * (L(w, xi))"


@wrong("prove_svc_dual", told="cannot be read")
def svc_dual_open_bracket():
    return "L(w, xi) = ("


@right("prove_svr_dual")
def svr_dual_careful():
    return """
    L(w, xi, zeta)
    = lam*norm(w)**2 + sum((1/n - alpha[i] - gamma[i])*xi[i], i)
      + sum((1/n - beta[i] - delta[i])*zeta[i], i) - eps*sum(alpha[i] + beta[i], i)
      + sum((alpha[i] - beta[i])*(y[i] - w.T @ Phi[i]), i)
    = lam*norm(w)**2 + sum((1/n - beta[i] - delta[i])*zeta[i], i) - eps*sum(alpha[i] + beta[i], i)
      + sum((alpha[i] - beta[i])*(y[i] - w.T @ Phi[i]), i)
    = lam*norm(w)**2 - eps*sum(alpha[i] + beta[i], i) + sum((alpha[i] - beta[i])*(y[i] - w.T @ Phi[i]), i)
    = -1/(4*lam)*norm(sum((alpha[i] - beta[i])*Phi[i], i))**2 - eps*sum(alpha[i] + beta[i], i)
      + sum((alpha[i] - beta[i])*y[i], i)
    = -1/(4*lam)*sum(sum((alpha[i] - beta[i])*(alpha[j] - beta[j])*K[i,j], j), i)
      - eps*sum(alpha[i] + beta[i], i) + sum((alpha[i] - beta[i])*y[i], i)
    """


@right("prove_svr_dual")
def svr_dual_another_way():
    return """
    y.T @ (alpha - beta) - eps*ones.T @ (alpha + beta) - (alpha - beta).T @ K @ (alpha - beta)/(4*lam)
    = y.T @ (alpha - beta) - eps*ones.T @ (alpha + beta) - norm(Phi.T @ (alpha - beta))**2/(4*lam)
    = (y - Phi @ w).T @ (alpha - beta) - eps*ones.T @ (alpha + beta) + lam*norm(w)**2
    = L(w, xi, zeta) - xi.T @ (ones/n - alpha - gamma)
    = L(w, xi, zeta)
    """


@right("prove_svr_dual")
def svr_dual_hurried():
    return """
    L(w,ξ,ζ) = L(w,0,ζ) = L(w,0,0) = (α-β)ᵀy - ε onesᵀ(α+β) - ‖Φᵀ(α-β)‖²/(4λ)
    = (α-β)ᵀy - ε onesᵀ(α+β) - (α-β)ᵀK(α-β)/(4λ)
    """


@right("prove_svr_dual")
def svr_dual_unusual():
    return """
    L(w, ξ, ζ)
    = L(Φᵀ(α − β)/(2λ), ξ, ζ)
    = L(Φᵀ(α − β)/(2λ), ξ, 0)
    = L(Φᵀ(α − β)/(2λ), 0, 0)
    = sum(yᵢ(αᵢ − βᵢ) − ε(αᵢ + βᵢ), i) − sum(sum((αᵢ − βᵢ)(αⱼ − βⱼ)Kᵢⱼ, j), i)/(4λ)
    """


@wrong("prove_svr_dual", told="Link 1 is false")
def svr_dual_slip():
    return "L(w, xi, zeta) = L(Phi.T @ (alpha + beta) / (2*lam), xi, zeta)"


@wrong("prove_svr_dual", told="Link 1 is true, but")
def svr_dual_jump():
    return """
    L(w, xi, zeta)
    = -1/(4*lam) * (alpha - beta).T @ K @ (alpha - beta) + y.T @ (alpha - beta) - eps
      * ones.T @ (alpha + beta)
    """


@wrong("prove_svr_dual", told="only")
def svr_dual_circle():
    return "L(w, xi, zeta) = L(w, xi, zeta)"


@wrong("prove_svr_dual", told="Link 1 is false")
def svr_dual_lost_factor():
    return "L(w, xi, zeta) = 2 * (L(w, xi, zeta))"


@wrong("prove_svr_dual", told="cannot be read")
def svr_dual_open_bracket():
    return "L(w, xi, zeta) = ("
