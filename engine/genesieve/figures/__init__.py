"""Results as Plotly figures: pure functions that return plain dicts."""
