"""One folder for each paper: its claims and printed figures, and what it adds to a report."""
