"""The figures of any study. Each is one column wide, and reads in grey."""
