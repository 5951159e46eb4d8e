"""Turns what a user asks for into an installed binding, fetched once into the cache."""
