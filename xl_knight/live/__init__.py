"""An open workbook, driven through xlwings."""
