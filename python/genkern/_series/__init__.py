"""Kernels between series of real frames."""
