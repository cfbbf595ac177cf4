"""The cells: where a name's `regions` are, what the Board holds, the `frame` round it, and how to paint it."""
