"""From a request to cells, from cells to stored predictions, and from those to `Results`."""
