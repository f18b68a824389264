"""The files that a result is taken away as."""
