"""The three neighbour searches behind `neighbors`: a k-d tree, a scan of all pairs, NN-descent."""
