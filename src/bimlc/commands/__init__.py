"""Each command is a function that takes the parser's arguments, calls the library, and prints."""
