"""A finished run's panel, used on new samples."""
