"""The mathematics of knight's tours: no files, no spreadsheet."""
