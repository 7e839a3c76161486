"""Symbolic regression with PySR."""
