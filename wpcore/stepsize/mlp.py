"""The report's second problem: a 2-20-1 tanh network learns a rippled slope.

The 81 weights are, in order: 20 from x, 20 from y, 20 hidden biases, 20 into the output unit, and
its bias. The data have the rows x, y and target, and a fourth for the network's output.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from wpcore import _checks
from wpcore._checks import Array
from wpcore._compiled import jit, tanh
from wpcore.stepsize.experiment import Plan

H = 20  # hidden units
SIZE = 4 * H + 1
BLOCK = 128  # points whose errors are summed between two looks at the bound
MAX_TESTED = 2 * 10**8  # points tested in one run, which cannot be interrupted
Options = tuple[float, bool, bool]


@dataclass(frozen=True)
class MLP:
    """On-line training with loss e^2 / 2 on ``points`` random points of [-1, 1]^2, new each run.

    The training MSE is tested against ``threshold`` every ``test_every`` patterns. The run then
    goes on to ``max_steps``, unless ``stop``. It has diverged if it ends with an MSE above
    ``relapse``, so a run that never learnt counts too: look at ``steps`` to tell them apart.

    ``output`` is ``"tanh"`` or ``"linear"``. ``order`` is ``"random"`` (with replacement) or
    ``"cyclic"``. With ``biases=False`` the biases stay at 0.
    """

    points: int = 1000
    biases: bool = True
    output: str = "tanh"
    order: str = "random"
    threshold: float = 0.05
    test_every: int = 100
    max_steps: int = 32_000
    stop: bool = False
    relapse: float = 0.1

    def __post_init__(self) -> None:
        _checks.choice("output", self.output, ("tanh", "linear"))
        _checks.choice("order", self.order, ("random", "cyclic"))
        for name in "biases", "stop":
            _checks.choice(name, getattr(self, name), (False, True))
        for name in "points", "test_every", "max_steps":
            _checks.store(self, **{name: _checks.integer(name, getattr(self, name), 1)})
        for name in "threshold", "relapse":
            _checks.store(self, **{name: _checks.positive(name, getattr(self, name))})
        if self.points * max(20, self.max_steps / self.test_every) > MAX_TESTED:
            raise ValueError(
                f"points * max(20, max_steps / test_every) is over the limit of {MAX_TESTED:.0e}"
            )

    @staticmethod
    def target(x: ArrayLike, y: ArrayLike) -> Array:
        """The function to be learnt."""
        r = np.hypot(x, y)
        return np.sinc(20 * r / np.pi) + np.cos(10 * r) / 5 + np.divide(y, 2) - 0.3

    def predict(self, w: ArrayLike, x: ArrayLike, y: ArrayLike) -> Array:
        """The output of the network with weights ``w``, a row of ``Result.w``. x, y broadcast."""
        w = _checks.finite("w", w)
        if w.shape != (SIZE,):
            raise ValueError(f"w must have shape ({SIZE},), not {w.shape}")
        x, y = np.broadcast_arrays(_checks.finite("x", x), _checks.finite("y", y))
        out = np.empty(x.size)
        _forward(w, x.flatten(), y.flatten(), out, self.output == "linear")
        return out.reshape(x.shape)

    def start(self, rng: Generator) -> tuple[Array, Array]:
        w, data = rng.uniform(-1, 1, SIZE), np.empty((4, self.points))
        if not self.biases:
            w[2 * H : 3 * H] = w[4 * H] = 0
        data[:2] = rng.uniform(-1, 1, (2, self.points))
        data[2] = self.target(data[0], data[1])
        return w, data

    def plan(self) -> Plan:
        return Plan(
            _gradient,
            _loss,
            options=(float(self.biases), self.output == "linear", self.order == "cyclic"),
            size=SIZE,
            max_steps=self.max_steps,
            test_every=self.test_every,
            threshold=self.threshold,
            stop=bool(self.stop),
            blow_up=math.inf,
            relapse=self.relapse,
        )


@jit
def _forward(w: Array, x: Array, y: Array, out: Array, linear: bool) -> None:
    for i in range(out.size):
        out[i] = w[4 * H]
    for j in range(H):
        from_x, from_y, bias, to_output = w[j], w[H + j], w[2 * H + j], w[3 * H + j]
        for i in range(out.size):
            out[i] += to_output * tanh(from_x * x[i] + from_y * y[i] + bias)
    if not linear:
        for i in range(out.size):
            out[i] = tanh(out[i])


@jit
def _loss(w: Array, data: Array, options: Options, bound: float) -> float:
    for weight in w:
        if not math.isfinite(weight):
            return math.inf
    points, total = data.shape[1], 0.0
    for first in range(0, points, BLOCK):
        block = slice(first, first + BLOCK)
        z, out = data[2][block], data[3][block]
        _forward(w, data[0][block], data[1][block], out, options[1])
        for i in range(out.size):
            total += (out[i] - z[i]) ** 2
        if total / points >= bound:
            break
    return total / points


@jit
def _gradient(rng: Generator, w: Array, data: Array, options: Options, n: int, g: Array) -> None:
    """Back-propagation for one pattern. The hidden activities wait in their gradients' places."""
    biases, linear, cyclic = options
    i = n % data.shape[1] if cyclic else int(rng.random() * data.shape[1])
    x, y, z = data[0, i], data[1, i], data[2, i]
    for j in range(H):
        g[3 * H + j] = tanh(w[j] * x + w[H + j] * y + w[2 * H + j])
    out = w[4 * H]
    for j in range(H):
        out += w[3 * H + j] * g[3 * H + j]
    out = out if linear else tanh(out)
    delta = (out - z) * (1 if linear else 1 - out * out)
    for j in range(H):
        h = g[3 * H + j]
        back = delta * w[3 * H + j] * (1 - h * h)
        g[j], g[H + j], g[2 * H + j], g[3 * H + j] = back * x, back * y, back * biases, delta * h
    g[4 * H] = delta * biases
