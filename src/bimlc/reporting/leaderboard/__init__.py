"""One page on which a reader ranks a study's methods by any metric, on any of its data sets."""
