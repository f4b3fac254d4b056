"""Kernel families, the closure rules, explicit feature maps and the search for a counterexample."""
# ruff: noqa: F401

from kernelcourse.kernels.base import Kernel
from kernelcourse.kernels.counterexample import Counterexample, find_counterexample
from kernelcourse.kernels.families import (
    RBF,
    Geometric,
    Linear,
    Matern,
    Periodic,
    Polynomial,
    RationalQuadratic,
    Sigmoid,
)
from kernelcourse.kernels.features import FourierFeatures, Monomials, Nystrom
from kernelcourse.kernels.function import FunctionKernel
from kernelcourse.kernels.proof import Proof
from kernelcourse.kernels.strings import EditDistance, Spectrum
from kernelcourse.kernels.transforms import direct_sum, tensor_product
