"""A student's saved notebooks: the marks that they earn, their model answers, and their new versions."""

from kernelcourse.study.standing import progress
from kernelcourse.study.written import compare

__all__ = ["compare", "progress"]
