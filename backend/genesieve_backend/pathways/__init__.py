"""A finished run's genes, tested against the user's gene sets."""
