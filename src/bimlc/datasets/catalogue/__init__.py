"""The public data sets: their entries, their downloads, and features computed from images."""
