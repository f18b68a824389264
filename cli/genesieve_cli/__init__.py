"""The `genesieve` command."""
