"""Reading the files that people bring. The content tells the format; a name is never trusted."""
