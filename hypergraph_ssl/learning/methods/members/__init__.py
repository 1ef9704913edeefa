"""The methods that the default stack blends, one a file, and the pieces that they share."""
