"""Stop what would make a model look better on its own rows than it is on new ones."""
