' Calc raises VBA's events only in a workbook that it has read as .xlsm. Its own are kept in an .ods, so they are used.
' There is no Option Explicit, because VBA checkers do not know Calc's own functions.

Private lastSelected As String

Public Sub BindCalcEvents()
    Bind ThisComponent.Sheets.getByIndex(0).Events, "OnSelect", "OnCalcSelect"
    Bind ThisComponent.Events, "OnLoad", "OnCalcOpen"
    Bind ThisComponent.Events, "OnPrepareUnload", "OnCalcClose"
    ThisComponent.setModified False
End Sub

Public Sub OnCalcOpen(Optional ByVal details As Variant)
    ForgetSavedRun
End Sub

Public Sub OnCalcClose(Optional ByVal details As Variant)
    StopForClosing ThisWorkbook
End Sub

' Calc may tell of one selection several times. It also tells of one in the middle of an Undo, when a write would
' crash it, so the click is handled as soon as Calc is idle.
Public Sub OnCalcSelect(ByVal selected As Object)
    Dim later As Object
    On Error GoTo NotACell
    If selected.AbsoluteName = lastSelected Then Exit Sub
    lastSelected = selected.AbsoluteName
    If Not selected.supportsService("com.sun.star.sheet.SheetCell") Then Exit Sub
    Set later = CreateUnoService("com.sun.star.awt.AsyncCallback")
    later.addCallback CreateUnoListener("Selection_", "com.sun.star.awt.XCallback"), selected.CellAddress
NotACell:
End Sub

Public Sub Selection_notify(ByVal place As Variant)
    CellSelected ThisWorkbook.Worksheets(place.Sheet + 1).Cells(place.Row + 1, place.Column + 1)
End Sub

Private Sub Bind(ByVal events As Object, ByVal eventName As String, ByVal procedure As String)
    Dim kind As Object
    Dim script As Object
    Set kind = CreateUnoStruct("com.sun.star.beans.PropertyValue")
    Set script = CreateUnoStruct("com.sun.star.beans.PropertyValue")
    kind.Name = "EventType"
    kind.Value = "Script"
    script.Name = "Script"
    script.Value = "vnd.sun.star.script:VBAProject.Events." & procedure & "?language=Basic&location=document"
    events.replaceByName eventName, CreateUnoValue("[]com.sun.star.beans.PropertyValue", Array(kind, script))
End Sub
