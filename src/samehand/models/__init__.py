"""The model file, the built-in models and their cards."""
