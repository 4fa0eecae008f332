"""Measures, folds, calibration and the verbal scale."""
