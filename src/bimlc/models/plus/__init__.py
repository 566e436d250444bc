"""Bi-directional plus, the default model: cross-fitted kernels, forests and boosted trees."""
