"""Pickles of 0.1.0 name this module."""

from genkern._base.stores import _restore

__all__ = ["_restore"]
