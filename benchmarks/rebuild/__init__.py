"""Rebuilding the shipped model from the corpus. It is for maintainers, and is not installed."""
