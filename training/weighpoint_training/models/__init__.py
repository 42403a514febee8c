"""Estimators, all with scikit-learn's interface."""
