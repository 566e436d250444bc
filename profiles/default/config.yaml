# Outputs are renamed into place and carry a digest in their name, and the Snakefile holds a lock
# that the system frees after a kill. So a run resumes without --unlock or --rerun-incomplete.
nolock: true
ignore-incomplete: true
rerun-triggers: [mtime]
keep-going: true
scheduler: greedy
