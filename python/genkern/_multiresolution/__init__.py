"""Kernels between histograms that are nested in a tree of regions."""
