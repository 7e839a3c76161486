"""The gravitational three-body problem, on the standard library alone."""
