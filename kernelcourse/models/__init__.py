"""The models. Those with a loss minimise (1/n) Σ loss(yᵢ, f(xᵢ)) + λ‖f‖².

The classes take points and a kernel. The functions named `..._coefficients` take the Gram matrix.

Of the support vector solvers, read ascent.py first: it is the plain coordinate ascent of lesson 11.
`SVC` and `SVR` use the faster method in dual.py.
"""
# ruff: noqa: F401

from kernelcourse.models.ascent import duality_gap, svc_objective, sweeps
from kernelcourse.models.logistic import KernelLogistic, logistic_coefficients
from kernelcourse.models.losses import epsilon_insensitive_loss, hinge_loss, logistic_loss, svc_dual_objective
from kernelcourse.models.neighbors import KernelNeighbors, KernelNeighborsRegressor
from kernelcourse.models.pca import KernelPCA
from kernelcourse.models.process import GaussianProcess
from kernelcourse.models.ridge import KernelRidge, Ridge, ridge_coefficients
from kernelcourse.models.selection import cv_errors, loo_errors, loo_residuals
from kernelcourse.models.support import SVC, SVR, svc_coefficients, svr_coefficients
from kernelcourse.models.two_samples import mmd, mmd_test
