"""A generative model of how people play, and the likelihood of a grid under it."""
