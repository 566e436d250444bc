"""Splits, parameter selection, metrics and statistics."""
