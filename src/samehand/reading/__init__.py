"""Files to texts, corpora to problems, and answer files."""
