"""Cells: their keys, their files, and whether what they were made from is still there."""
