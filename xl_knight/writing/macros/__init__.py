"""What makes a workbook's buttons work: its VBA and its hidden sheets, in a new file or an old one."""
