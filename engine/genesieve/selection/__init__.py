"""The steps of De Rose et al., a module each, and the loop that joins them."""
