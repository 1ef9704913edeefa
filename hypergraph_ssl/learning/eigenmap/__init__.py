"""Regression and denoising by projection on the lowest eigenvectors of a Laplacian."""
