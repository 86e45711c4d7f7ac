"""Pickles of 0.1.0 name this module."""

from genkern._input.samples import Samples

__all__ = ["Samples"]
