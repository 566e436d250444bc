"""Tables for LaTeX, which need only the booktabs package."""
