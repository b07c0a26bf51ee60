"""Takes one trial from a script that draws all its trials at once, as NumPy arrays."""
