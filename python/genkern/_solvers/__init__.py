"""Kernel ridge regression with an intercept, at any number of samples."""
