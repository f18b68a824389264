"""Who may get in: accounts, their tokens and signing in."""
