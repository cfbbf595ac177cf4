"""A position as plain shapes, and those as SVG. It knows no file, so a tour can draw itself in a notebook."""
