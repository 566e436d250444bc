"""What a user asks for: the config, and a request settled against it."""
