"""To and from other libraries' objects."""
