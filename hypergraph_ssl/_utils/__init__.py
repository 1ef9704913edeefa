"""Validators, type aliases, size limits, threads and optional imports, for every layer."""
