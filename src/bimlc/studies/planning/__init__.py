"""From a study to its cells, and from those to the jobs that the workflow runs."""
