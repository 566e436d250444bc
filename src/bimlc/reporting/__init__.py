"""Tables, figures, verdicts and the report, from a study's result files alone."""
