"""On-line learning in the perceptron: rules, theory and exact simulation.

Equation numbers with an M are those of Miyoshi, Maeda and Miyoshi (2011). The step-size methods of
Almeida, Langlois and Amaral (1997) are in :mod:`wpcore.stepsize`.
"""

import lazy_loader

from wpcore._base import stored

__version__ = "0.7.0"

stored.install()

# The names are in __init__.pyi. Each loads at its first use, so that commands start without numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
