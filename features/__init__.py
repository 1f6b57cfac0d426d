"""Evidence for every candidate: grids in, a polars frame out."""
