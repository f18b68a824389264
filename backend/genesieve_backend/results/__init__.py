"""What a finished run shows: its words, figures and files."""
