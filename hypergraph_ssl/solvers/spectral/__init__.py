"""The lowest eigenpairs of an operator, and its real powers."""
