"""How the comparison measures and reports."""
