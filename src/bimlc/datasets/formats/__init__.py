"""One reader for each file format. Each gives a `RawTable`, and interprets no value."""
