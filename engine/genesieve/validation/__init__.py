"""Folds, scores, intervals and stability: how well a selection holds on unseen samples."""
