"""Work that joins collectors, models and the store. The CLI and the dashboard call it."""
