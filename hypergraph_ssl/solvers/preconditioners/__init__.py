"""Approximate inverses for conjugate gradients, one to a file, all on the interface in `base`."""
