Option Explicit

Private Sub Workbook_Open()
    ForgetSavedRun
    DescribeFunctions
End Sub

Private Sub Workbook_SheetSelectionChange(ByVal Sh As Object, ByVal Target As Range)
    CellSelected Target
End Sub

Private Sub Workbook_Activate()
    ShowClickedStart ThisWorkbook
End Sub

Private Sub Workbook_Deactivate()
    ShowInStatusBar ""
End Sub

Private Sub Workbook_BeforeClose(Cancel As Boolean)
    StopForClosing ThisWorkbook
End Sub
