"""One reader for each file format. Each gives a `Table`, and interprets no value."""
