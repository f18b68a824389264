"""Studies: uploading files, reading them and correcting the reading."""
