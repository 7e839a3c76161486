"""Predictors of one column of a table, on scikit-learn."""
