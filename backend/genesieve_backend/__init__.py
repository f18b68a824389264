"""The HTTP API and the pages, with their tables, file store and broker settings."""
