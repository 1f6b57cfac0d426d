"""The methods that rank candidates, and their fitting."""
