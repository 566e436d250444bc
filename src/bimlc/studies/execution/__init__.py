"""Fit batches of cells in processes of their own, and keep the cells with their origins."""
