"""Wordle itself: rules, words, calendar and shares."""
