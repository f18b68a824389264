"""Other selectors and representations, scored beside genesieve on the same folds."""
