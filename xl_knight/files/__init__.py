"""Files on disk, written and read with no Excel."""
