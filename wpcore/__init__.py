"""On-line learning in the perceptron: rules, theory and exact simulation.

Equation numbers are those of Miyoshi, Maeda and Miyoshi (2011). The step-size methods of
Almeida, Langlois and Amaral (1997) are in :mod:`wpcore.stepsize`.
"""

from wpcore.perceptron.asymptotics import Law, asymptote
from wpcore.perceptron.custom import CustomRule
from wpcore.perceptron.dynamics import Curve, generalization_error, solve
from wpcore.perceptron.quadrature import ConvergenceError, quadrature
from wpcore.perceptron.rules import AWP, WP, AdaTron, Averages, Hebb, Perceptron, Rule
from wpcore.perceptron.simulation import simulate
from wpcore.perceptron.vector import train

__all__ = [
    "AWP",
    "WP",
    "AdaTron",
    "Averages",
    "ConvergenceError",
    "Curve",
    "CustomRule",
    "Hebb",
    "Law",
    "Perceptron",
    "Rule",
    "asymptote",
    "generalization_error",
    "quadrature",
    "simulate",
    "solve",
    "train",
]
