"""The eigensolver, and the polynomials and sparse factors that real powers share with it."""
