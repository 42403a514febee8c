"""Weighpoint beside other model servers, and through each of its doors. Run `make benchmark`."""
