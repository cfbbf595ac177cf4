"""Draws a `Scene` in the formats that need a library: `raster` uses Pillow, and `pdf` uses reportlab."""
