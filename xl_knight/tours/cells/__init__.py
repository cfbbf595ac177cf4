"""What cells mean. A file, the live Board and a worksheet function's range are all read by this one piece of code.

`entries` tells a number from other text, and collects the cells into a `Table`. `meaning` settles what each mark in
that table stands for, and gives a `Grid`: a position that knows where its squares came from.
"""
