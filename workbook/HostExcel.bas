' What is the same in Excel on Windows and on a Mac, and differs in Calc.

Private Function OwnBook() As Object
    Set OwnBook = ThisWorkbook
End Function

Private Function Note(ByVal cell As String) As String
    Note = CStr(ThisWorkbook.Worksheets("xl-knight").Range(cell).Value)
End Function

Private Function FileName() As String
    FileName = ThisWorkbook.Name
End Function

Private Function IsTheAddin() As Boolean
    IsTheAddin = LCase(ThisWorkbook.Name) Like "*.xlam"
End Function

' A macro can write to a read-only workbook in Excel.
Private Function WhyNotWritable() As String
    WhyNotWritable = ""
End Function

Private Sub WriteCell(ByVal cell As Object, ByVal text As String)
    cell.Value = text
End Sub

' Excel runs no macro while a cell is being edited.
Private Sub FinishEditing()
End Sub

' A sheet's own name hides the workbook's.
Private Function CellsNamed(ByVal label As String, ByVal sheet As Object) As Object
    Dim definedName As Object
    On Error Resume Next
    Set definedName = sheet.Names(label)
    On Error GoTo 0
    If definedName Is Nothing Then Set definedName = sheet.Parent.Names(label)
    Set CellsNamed = definedName.RefersToRange
End Function

Private Function MacroName(ByVal procedure As String) As String
    MacroName = "'" & Replace(ThisWorkbook.Name, "'", "''") & "'!" & procedure
End Function

' Excel takes no event in the middle of a macro.
Private Sub HoldEvents()
End Sub
