"""Pictures of a tour. `scene` says what to draw; `svg` and `raster` draw it."""
