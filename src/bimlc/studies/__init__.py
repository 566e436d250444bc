"""From the config to planned jobs, and from finished jobs to the result files of a study."""
