"""Builds the taggers and the built-in models from the corpora."""
