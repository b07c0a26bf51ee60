"""The Python side of the site in web/, which runs under Pyodide.

A page turns its form into a command and its files. The command line answers that, so the two cannot
differ, and its report goes back as text and points that are ready to show.
"""
