"""A student's home gets the start page and the reference page. The lessons come through the exchange.

nbgrader never fetches a lesson twice, so a new release is carried in here, before any notebook is open.
"""

from pathlib import Path

from kernelcourse.start import prepare_home

released = Path(__file__).parents[1] / "exchange/kernelcourse/outbound"
print(*prepare_home(Path.home(), released), sep="\n")
