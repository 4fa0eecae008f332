"""Normalising, tokens, tags, masking and n-gram counts."""
