"""Everything that happens in an open workbook, through xlwings.

A button's macro starts Python, which runs one of the `buttons`. That reads the settings and the Board, builds a
request, acts on it, and has the `display` show the walk. The display is a `KnightTour`, the port of the VBA.
`run` keeps the time and hears the other buttons, `sheet` reaches the cells, and `hosts` has Excel and Calc.
"""
