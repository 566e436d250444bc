"""What a file's columns mean: labels, numbers, categories, text or identifiers."""
