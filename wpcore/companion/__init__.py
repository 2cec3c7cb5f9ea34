"""The command line, the notebook runner and the book build."""
