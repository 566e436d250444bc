"""A model that is fitted to all of a file's rows: how it is made, stored and applied."""
