"""Plotly figures, each a function of plain data."""
