"""The table of metrics, and the formulas behind it. All of it needs only NumPy."""
