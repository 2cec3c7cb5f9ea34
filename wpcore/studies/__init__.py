"""Computations that serve one chapter each. They are not public API and may change."""
