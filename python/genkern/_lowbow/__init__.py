"""Documents as curves in the simplex."""
