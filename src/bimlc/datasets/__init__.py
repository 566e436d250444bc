"""From files, and from the catalogue of public data, to a `Dataset`."""
