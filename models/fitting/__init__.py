"""Fitting each part of a model by maximum likelihood."""
