"""Runs the conformance cases through the public C++ API, and compares the results with Python's."""
