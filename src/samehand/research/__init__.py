"""Training, predicting and measuring on corpora."""
