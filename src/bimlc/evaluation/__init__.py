"""Splitters, column encoders, parameter selection, metrics and statistics."""
