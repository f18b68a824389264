"""Results in words and tables, written once for the page, the report and the command."""
