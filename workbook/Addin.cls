' The add-in has no module in the workbooks that it serves, so it hears of their clicks and closing from Excel itself.
Option Explicit

Private WithEvents excelEvents As Application

Private Sub Workbook_Open()
    ForgetSavedRun
    DescribeFunctions
    ListenToExcel
End Sub

Private Sub Workbook_BeforeClose(Cancel As Boolean)
    StopForClosing ThisWorkbook
End Sub

' The ribbon calls this too, since VBA forgets its variables after an error in any workbook.
Public Sub ListenToExcel()
    Set excelEvents = Application
End Sub

Private Sub excelEvents_SheetSelectionChange(ByVal Sh As Object, ByVal Target As Range)
    CellSelected Target
End Sub

Private Sub excelEvents_WorkbookActivate(ByVal Wb As Workbook)
    DescribeFunctions
    ShowClickedStart Wb
End Sub

Private Sub excelEvents_WorkbookDeactivate(ByVal Wb As Workbook)
    ShowInStatusBar ""
End Sub

Private Sub excelEvents_WorkbookBeforeClose(ByVal Wb As Workbook, Cancel As Boolean)
    StopIfServed Wb
End Sub
