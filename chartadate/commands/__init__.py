"""The commands. Each imports its workflow when it runs, to load only the libraries it needs."""
