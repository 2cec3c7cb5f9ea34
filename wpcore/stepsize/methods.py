"""The step-size methods. Each is one compiled `step`, which serves `update` and `minimize` alike.

``step(w, g, eta, memory, v, n, constants)`` changes flat arrays in place. ``g`` is the new
gradient, ``n`` counts the earlier ones, and the other arrays are those of `State`.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wpcore import _checks
from wpcore._checks import Array
from wpcore._compiled import Kernel, dot, exp, inline

Constants = tuple[float, ...]


class State(NamedTuple):
    """What a method remembers. The three arrays have the shape of the weights.

    ``eta`` holds the step sizes, ``memory`` the last gradient (for Adam, the running mean), ``v``
    the running mean square of the gradient, and ``n`` the number of updates made.
    """

    eta: Array
    memory: Array
    v: Array
    n: int


@dataclass(frozen=True)
class Method:
    """A gradient method that starts with step size ``eta0`` for every weight."""

    eta0: float

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name in ("lagged", "shared"):
                _checks.choice(name, value, (False, True))
            elif not (name == "d" and value is None):
                _checks.store(self, **{name: _checks.number(name, value, *_RANGES[name])})

    def kernel(self) -> tuple[Kernel, Constants]:
        """The compiled step, and its constants."""
        raise NotImplementedError

    def init(self, w: ArrayLike) -> State:
        """The state before the first update of the weights ``w``, an array of any shape."""
        shape = _checks.finite("w", w).shape
        return State(np.full(shape, self.eta0), np.zeros(shape), np.zeros(shape), 0)

    def update(self, w: ArrayLike, gradient: ArrayLike, state: State) -> tuple[Array, State]:
        """Adapt the step sizes, and take one step. Returns new weights and a new state.

        No argument is changed. Raises ``ValueError`` for a gradient that is not finite or has
        another shape than ``w``, and ``OverflowError`` if the step is too large for a float.
        """
        w, gradient = _checks.finite("w", w).copy(), _checks.finite("gradient", gradient)
        eta, memory, v = (np.array(array, dtype=float, order="C") for array in state[:3])
        for name, array in ("gradient", gradient), ("state", eta), ("state", memory), ("state", v):
            if array.shape != w.shape:
                raise ValueError(f"{name} has shape {array.shape}, but w has shape {w.shape}")
        step, constants = self.kernel()
        step(*(a.reshape(-1) for a in (w, gradient, eta, memory, v)), state.n, constants)
        if not (np.isfinite(w).all() and np.isfinite(v).all()):
            raise OverflowError(f"the step overflowed: {self} has diverged")
        return w, State(eta, memory, v, state.n + 1)


_DECAY = (lambda x: 0 <= x < 1), "at least 0 and below 1"
_POSITIVE = (lambda x: x > 0), "a positive, finite number"
_RANGES = {
    "eta0": _POSITIVE,
    "u": ((lambda x: x >= 1), "a finite number of at least 1"),
    "d": ((lambda x: 0 < x <= 1), "above 0 and at most 1"),
    "beta": ((lambda x: x >= 0), "zero or a positive, finite number"),
    "gamma": _DECAY,
    "beta1": _DECAY,
    "beta2": _DECAY,
    "epsilon": _POSITIVE,
}


@inline
def _descend(w: Array, g: Array, eta: Array, memory: Array) -> None:
    """Eq. 2, which also stores the gradient."""
    for i in range(w.size):
        w[i] -= eta[i] * g[i]
        memory[i] = g[i]


class Fixed(Method):
    """Plain stochastic gradient descent (Eq. 2), with one constant step size."""

    def kernel(self) -> tuple[Kernel, Constants]:
        return _fixed, ()


@inline
def _fixed(w: Array, g: Array, eta: Array, memory: Array, v: Array, n: int, k: Constants) -> None:
    _descend(w, g, eta, memory)


@dataclass(frozen=True)
class SignBased(Method):
    """Eq. 1: multiply a step size by ``u`` if its gradient keeps its sign, by ``d`` if it flips.

    ``d=None`` means 1 / u. A zero gradient leaves the step size alone.
    """

    u: float = 1.2
    d: float | None = None

    def kernel(self) -> tuple[Kernel, Constants]:
        return _sign, (self.u, 1 / self.u if self.d is None else self.d)


@inline
def _sign(w: Array, g: Array, eta: Array, memory: Array, v: Array, n: int, k: Constants) -> None:
    u, d = k
    for i in range(w.size):
        product = g[i] * memory[i]
        eta[i] *= u if product > 0 else d if product < 0 else 1.0
    _descend(w, g, eta, memory)


@dataclass(frozen=True)
class Unnormalized(Method):
    """Eq. 4: multiply each step size by exp(beta g g'), where g' is the previous gradient."""

    beta: float = 0.01

    def kernel(self) -> tuple[Kernel, Constants]:
        return _eq4, (self.beta,)


@inline
def _eq4(w: Array, g: Array, eta: Array, memory: Array, v: Array, n: int, k: Constants) -> None:
    (beta,) = k
    for i in range(w.size):
        eta[i] *= exp(beta * g[i] * memory[i])
    _descend(w, g, eta, memory)


@dataclass(frozen=True)
class Normalized(Method):
    """Eq. 5, the report's method: multiply each step size by exp(beta g g' / v).

    v is a running mean of g squared, with decay ``gamma``. It starts at the first square and
    includes the newest one, unless ``lagged``. Where v = 0 the step size is left alone. With
    ``shared``, all weights have one step size, and the products become dot products.
    """

    beta: float = 0.01
    gamma: float = 0.9
    lagged: bool = False
    shared: bool = False

    def kernel(self) -> tuple[Kernel, Constants]:
        return _eq5_shared if self.shared else _eq5, (self.beta, self.gamma, float(self.lagged))


@inline
def _eq5_factor(
    product: float, square: float, old: float, n: int, k: Constants
) -> tuple[float, float]:
    """The factor on a step size, and the new v."""
    beta, gamma, lagged = k
    new = gamma * old + (1 - gamma) * square if n > 0 else square
    divisor = old if lagged else new
    return exp(beta * product / divisor if divisor > 0 else 0.0), new


@inline
def _eq5(w: Array, g: Array, eta: Array, memory: Array, v: Array, n: int, k: Constants) -> None:
    for i in range(w.size):
        factor, v[i] = _eq5_factor(g[i] * memory[i], g[i] * g[i], v[i], n, k)
        eta[i] *= factor
    _descend(w, g, eta, memory)


@inline
def _eq5_shared(
    w: Array, g: Array, eta: Array, memory: Array, v: Array, n: int, k: Constants
) -> None:
    factor, new = _eq5_factor(dot(g, memory), dot(g, g), v[0] if v.size else 0.0, n, k)
    for i in range(w.size):
        eta[i], v[i] = eta[i] * factor, new
    _descend(w, g, eta, memory)


@dataclass(frozen=True)
class Adam(Method):
    """Adam (Kingma and Ba), a baseline. Its ``state.eta`` stays at ``eta0``."""

    beta1: float = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-8

    def kernel(self) -> tuple[Kernel, Constants]:
        return _adam, (self.beta1, self.beta2, self.epsilon)


@inline
def _adam(w: Array, g: Array, eta: Array, memory: Array, v: Array, n: int, k: Constants) -> None:
    beta1, beta2, epsilon = k
    unbias1, unbias2 = 1 / (1 - beta1 ** (n + 1.0)), 1 / (1 - beta2 ** (n + 1.0))
    for i in range(w.size):
        memory[i] = beta1 * memory[i] + (1 - beta1) * g[i]
        v[i] = beta2 * v[i] + (1 - beta2) * g[i] * g[i]
        w[i] -= eta[i] * unbias1 * memory[i] / (math.sqrt(unbias2 * v[i]) + epsilon)


@dataclass(frozen=True)
class Hypergradient(Method):
    """Additive hypergradient descent (Baydin et al.), a baseline: eta <- eta + beta g.g'.

    All weights share one step size, and nothing keeps it positive.
    """

    beta: float

    def kernel(self) -> tuple[Kernel, Constants]:
        return _hyper, (self.beta,)


@inline
def _hyper(w: Array, g: Array, eta: Array, memory: Array, v: Array, n: int, k: Constants) -> None:
    change = k[0] * dot(g, memory)
    for i in range(w.size):
        eta[i] += change
    _descend(w, g, eta, memory)
