"""From stored predictions to a study's result files, and from those files to `Results`."""
