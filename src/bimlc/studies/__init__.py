"""config → store → results → planning → stages → running. Each imports only those before it."""
