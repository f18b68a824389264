"""Celery tasks that compute the parts of runs."""
