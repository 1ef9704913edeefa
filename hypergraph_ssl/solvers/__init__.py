"""Quadratic minimisation and eigenpairs, on arrays and operators."""
