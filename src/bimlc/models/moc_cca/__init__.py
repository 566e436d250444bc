"""Output codes from canonical correlation analysis (Zhang & Schneider 2011)."""
