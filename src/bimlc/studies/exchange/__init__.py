"""Methods that run elsewhere: folds go out as files, and scores come back as files."""
