"""Optimal transport, and its positive definite relatives."""
