"""Choosing among kernels, and the tests that help to."""
