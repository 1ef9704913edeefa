"""Labelling, regression, clustering and their evaluation."""
