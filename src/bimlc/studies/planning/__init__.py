"""From a study to its cells, and from the cells that are missing to batches."""
