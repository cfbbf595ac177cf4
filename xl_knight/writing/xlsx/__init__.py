"""Workbooks: openpyxl makes each one, and `package` adds what openpyxl cannot."""
