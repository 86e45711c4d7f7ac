"""Kernels on more samples than a Gram matrix has room for."""
