"""The function behind each rule but `render`, and the way out for methods that run elsewhere."""
