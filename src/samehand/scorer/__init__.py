"""The learned scorer: from a case's counts, by way of a background, to two scores and their terms."""
