"""Slow tests, with a browser, real kernels or a whole term. Run `make test ARGS=tests/journeys`."""

from tests.grading.conftest import collect_ignore_glob, course, grade  # noqa: F401
