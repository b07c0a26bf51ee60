"""Shows results: terminal tables, JSON, CSV, Markdown, HTML and plots. Nothing is computed here.

what to say     document: a `Report`, in no format yet
                results, comparison, sweeps, search, sensitivity, trace, and each topic's module
how to write    cells (one value), then terminal, data (JSON, CSV), markup (Markdown, HTML) or page
how to draw     canvas, then plots, cumulative, curves, convergence, sweep_plots; then charts
for the site    diagrams: the same charts as plain data
from Python     display (`print` and notebooks) and plotting (`odds.plot`)
"""
