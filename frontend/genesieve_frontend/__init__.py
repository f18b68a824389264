"""Templates, the stylesheet and the ES modules of the pages."""
