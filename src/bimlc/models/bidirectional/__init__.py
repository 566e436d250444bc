"""The bi-directional model of Li & Guo (2014)."""
