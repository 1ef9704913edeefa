"""Labelling nodes that may have several classes, or none.

Each of the linear `predictors` scores all classes at once, as the columns of one block. Their
scores for held-out labels fit one logistic `blend`.
"""
