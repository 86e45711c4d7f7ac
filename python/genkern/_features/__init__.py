"""Transformers that give samples explicit coordinates."""
