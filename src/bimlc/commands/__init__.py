"""One module for each command. Each calls the library, and prints."""
