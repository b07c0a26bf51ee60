"""Loads one function from a file, leaving out the trials that the file would run itself."""
