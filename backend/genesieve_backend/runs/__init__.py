"""Runs: starting them, queueing their parts and reporting how far they are."""
