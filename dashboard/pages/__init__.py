"""The pages. Each is a function of a `Visit`, and registers any callbacks of its own."""
