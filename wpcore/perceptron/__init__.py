"""Miyoshi, Maeda and Miyoshi (2011): a student perceptron learns from a teacher."""
