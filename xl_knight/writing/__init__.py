"""Writes workbooks, pictures and text with no Excel, and saves and seals them. It never reads a tour."""
