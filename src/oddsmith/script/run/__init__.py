"""Runs a script as far as its trial loops."""
