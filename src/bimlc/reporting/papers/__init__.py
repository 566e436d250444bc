"""What a study adds when it answers a paper. The claims and printed figures are YAML data."""
