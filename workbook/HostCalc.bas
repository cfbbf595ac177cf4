' Starts Python from LibreOffice Calc, and opens a pipe for it to call back on.

Private Const PIPE_ENTRY As String = "/xl-knight/pipe"

Private Sub LaunchPython(ByVal arguments As String, ByRef problem As String)
    Dim pipeName As String
    OpenPipe pipeName
    StartPython "launch " & arguments & " --pipe=" & pipeName, False, problem
End Sub

Private Sub StartPython(ByVal moduleAndArguments As String, ByVal waits As Boolean, ByRef problem As String)
    Dim python As String
    On Error GoTo Failed
    ' As a URL, the path has no space or quote for Shell to split it at.
    python = Replace(ConvertToURL(PythonPath()), "'", "%27")
    If Dir(python) = "" Then
        problem = NotStarted("there is no such file.")
    Else
        Shell python & " -P -m xl_knight." & moduleAndArguments, 0, "", waits
    End If
    Exit Sub
Failed:
    problem = NotStarted(Err.Description)
End Sub

' Calc works out formulas while it is still loading an .ods. If one calls a macro, ThisWorkbook stays empty for good.
Private Function OwnBook() As Object
    Set OwnBook = Application.ThisWorkbook
End Function

' This works while the file is loading too.
Private Function Note(ByVal cell As String) As String
    Note = ThisComponent.Sheets.getByName("xl-knight").getCellRangeByName(cell).String
End Function

Private Function FileName() As String
    FileName = ConvertFromURL(ThisComponent.getURL())
End Function

Private Function IsTheAddin() As Boolean
    IsTheAddin = False
End Function

Private Function WhyNotWritable() As String
    If ThisComponent.isReadonly() Then
        WhyNotWritable = "This workbook is read-only, so the knight cannot move. Press Edit Document above the " & _
            "sheet, or choose Edit > Edit Mode. If Calc does not allow that, save a copy."
    End If
End Function

' The pipe belongs to Calc, not to this workbook: closing it along with the workbook, in a run, freezes Calc.
Private Sub OpenPipe(ByRef pipeName As String)
    Dim context As Object
    Dim acceptor As Object
    Set context = GetDefaultContext()
    If Not context.hasByName(PIPE_ENTRY) Then
        ' Whoever knows the name can drive Calc, so it holds the secret that was drawn for this workbook.
        pipeName = "xlknight" & Note("B3") & Note("B4")
        Set acceptor = CreateUnoService("com.sun.star.office.Acceptor")
        acceptor.initialize Array("pipe,name=" & pipeName & ";urp;", True)
        context.insertByName PIPE_ENTRY & "/acceptor", acceptor
        context.insertByName PIPE_ENTRY, pipeName
    End If
    pipeName = context.getByName(PIPE_ENTRY)
End Sub

Private Function SecondsToAnswer() As Long
    SecondsToAnswer = 20
End Function

' Without its workbook's address, Calc looks for a macro in the one that is in front. It cuts the name at the first "!".
Private Function MacroName(ByVal procedure As String) As String
    MacroName = "VBAProject.Knight." & procedure
    If InStr(ThisComponent.getURL(), "!") = 0 Then MacroName = ThisComponent.getURL() & "!" & MacroName
End Function

' As in Excel, the write empties the Undo list and is not put on it, so Ctrl+Z cannot take back a note.
Private Sub WriteCell(ByVal cell As Object, ByVal text As String)
    ThisComponent.IsUndoEnabled = False
    On Error Resume Next
    cell.Value = text
    ThisComponent.IsUndoEnabled = True
End Sub

' A button leaves the cell that is being edited open, with its new text not yet in the sheet.
Private Sub FinishEditing()
    Dim dispatcher As Object
    Set dispatcher = CreateUnoService("com.sun.star.frame.DispatchHelper")
    dispatcher.executeDispatch ThisComponent.CurrentController.Frame, ".uno:AcceptFormula", "", 0, Array()
End Sub

' Calc gives only the first area of a name, so the areas are read from its formula.
Private Function CellsNamed(ByVal label As String, ByVal sheet As Object) As Object
    Dim formula As String
    Dim part As Variant
    Dim addresses As String
    formula = Replace(Replace(Replace(OwnBook().Names(label).RefersTo, ";", ","), "~", ","), ")", "")
    For Each part In Split(formula, ",")
        If InStr(part, "!") > 0 Then addresses = addresses & "," & Mid(part, InStrRev(part, "!") + 1)
    Next part
    Set CellsNamed = sheet.Range(Mid(addresses, 2))
End Function

' Basic takes events in the middle of a macro. A second press could then overtake the first, and during a formula the
' sheet is locked, and drops what Python changes.
Private Sub HoldEvents()
    EnableReschedule False
End Sub
