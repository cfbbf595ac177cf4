' What is the same in Excel on Windows and on a Mac, and differs in Calc.
Option Explicit

Private areFunctionsDescribed As Boolean

Public Sub WriteCell(ByVal cell As Object, ByVal text As String)
    cell.Value = text
End Sub

' Excel runs no macro while a cell is being edited.
Public Sub FinishEditing()
End Sub

' A sheet's own name hides the workbook's.
Public Function CellsNamed(ByVal label As String, ByVal sheet As Object) As Object
    Dim definedName As Object
    On Error Resume Next
    Set definedName = sheet.Names(label)
    On Error GoTo 0
    If definedName Is Nothing Then Set definedName = sheet.Parent.Names(label)
    Set CellsNamed = definedName.RefersToRange
End Function

Public Function MacroName(ByVal procedure As String) As String
    MacroName = "'" & Replace(ThisWorkbook.Name, "'", "''") & "'!" & procedure
End Function

Public Sub RecalculateAll()
    Application.CalculateFull
End Sub

' For the function wizard. Excel forgets the arguments' texts when it closes, and may refuse while no workbook is open.
Public Sub DescribeFunctions()
    Dim wasSaved As Boolean
    If areFunctionsDescribed Then Exit Sub
    wasSaved = ThisWorkbook.Saved
    On Error GoTo NotYet
    {Descriptions}
    areFunctionsDescribed = True
NotYet:
    ThisWorkbook.Saved = wasSaved
End Sub

Private Sub Describe(ByVal functionName As String, ByVal text As String, ByVal arguments As Variant)
    Application.MacroOptions Macro:=MacroName(functionName), Description:=text, Category:="Knight's tour", _
        ArgumentDescriptions:=arguments
End Sub
