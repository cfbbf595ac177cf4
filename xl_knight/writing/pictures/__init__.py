"""Pictures of a position. `scene` says what to draw, and `svg`, `raster` and `pdf` draw it."""
