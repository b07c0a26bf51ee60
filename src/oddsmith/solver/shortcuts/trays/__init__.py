"""The `trays` shortcut: a list of independent draws, of which only what is read is drawn.

`tables` keeps the odds, `tray` is the list that the model holds, and `filling` says when one is
made. `finding` moves the code that takes each item on its own into a plan (`plans`). The engine
solves that for each kind of item (`explore/itemwise`), and `mapping` applies it to a whole tray.
"""
