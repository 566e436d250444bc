"""The calibrated separation ranking loss (Guo & Schuurmans 2011)."""
