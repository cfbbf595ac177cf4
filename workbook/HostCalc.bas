' Starts Python from LibreOffice Calc, and opens a pipe for it to call back on.
' There is no Option Explicit, because VBA checkers do not know Calc's own functions.

Private Const PIPE_ENTRY As String = "/xl-knight/pipe"

' Returns what went wrong, or "".
Public Function LaunchPython(ByVal arguments As String) As String
    LaunchPython = StartPython("launch " & arguments & " --pipe=" & OpenPipe(), False)
End Function

' Waits for the answer to a worksheet function. Returns what went wrong, or "".
Public Function AskPython(ByVal request As String, ByRef answer As String) As String
    Dim scratch As Object
    Dim channel As Integer
    Set scratch = CreateUnoService("com.sun.star.io.TempFile") ' it is private, and goes with this variable
    channel = FreeFile
    Open scratch.Uri For Output As #channel
    Print #channel, request
    Close #channel
    AskPython = StartPython("udf --file=" & Encoded(ConvertFromURL(scratch.Uri)), True)
    Open scratch.Uri For Input As #channel
    Line Input #channel, answer
    Close #channel
End Function

Public Sub RecalculateAll()
    ThisComponent.calculateAll
End Sub

Private Function StartPython(ByVal moduleAndArguments As String, ByVal waits As Boolean) As String
    Dim python As String
    On Error GoTo Failed
    ' As a URL, the path has no space or quote for Shell to split it at.
    python = Replace(ConvertToURL(PythonPath()), "'", "%27")
    If Dir(python) = "" Then
        StartPython = NotStarted("there is no such file.")
    Else
        Shell python & " -P -m xl_knight." & moduleAndArguments, 0, "", waits
    End If
    Exit Function
Failed:
    StartPython = NotStarted(Err.Description)
End Function

' The pipe belongs to Calc, not to this workbook: closing it along with the workbook, in a run, freezes Calc.
Private Function OpenPipe() As String
    Dim context As Object
    Dim acceptor As Object
    Dim pipeName As String
    Set context = GetDefaultContext()
    If Not context.hasByName(PIPE_ENTRY) Then
        ' Whoever knows the name can drive Calc, so it holds the secret that was drawn for this workbook.
        pipeName = "xlknight" & Note("B3") & Note("B4")
        Set acceptor = CreateUnoService("com.sun.star.office.Acceptor")
        acceptor.initialize Array("pipe,name=" & pipeName & ";urp;", True)
        context.insertByName PIPE_ENTRY & "/acceptor", acceptor
        context.insertByName PIPE_ENTRY, pipeName
    End If
    OpenPipe = context.getByName(PIPE_ENTRY)
End Function

' Calc does not tell how a program ended; silence is the only sign.
Public Function PythonFailure() As String
    PythonFailure = ""
End Function

Public Function IsPythonAlive() As Boolean
    IsPythonAlive = False
End Function

Public Function SecondsToAnswer() As Long
    SecondsToAnswer = 20
End Function

Public Function DoctorAdvice() As String
    DoctorAdvice = "To find out why, run this in a terminal: " & ShellQuoted(PythonPath()) & " -m xl_knight doctor"
End Function

' Without its workbook's address, Calc looks for a macro in the one that is in front. It cuts the name at the first "!".
Public Function MacroName(ByVal procedure As String) As String
    MacroName = "Launcher." & procedure
    If InStr(ThisComponent.getURL(), "!") = 0 Then MacroName = ThisComponent.getURL() & "!" & MacroName
End Function

' As in Excel, the write empties the Undo list and is not put on it, so Ctrl+Z cannot take back a note.
Public Sub WriteCell(ByVal cell As Object, ByVal text As String)
    ThisComponent.IsUndoEnabled = False
    On Error Resume Next
    cell.Value = text
    ThisComponent.IsUndoEnabled = True
End Sub

' A button leaves the cell that is being edited open, with its new text not yet in the sheet.
Public Sub FinishEditing()
    Dim dispatcher As Object
    Set dispatcher = CreateUnoService("com.sun.star.frame.DispatchHelper")
    dispatcher.executeDispatch ThisComponent.CurrentController.Frame, ".uno:AcceptFormula", "", 0, Array()
End Sub

' Calc gives only the first area of a name, so the areas are read from its formula.
Public Function CellsNamed(ByVal label As String, ByVal sheet As Object) As Object
    Dim formula As String
    Dim part As Variant
    Dim addresses As String
    formula = Replace(Replace(Replace(ThisWorkbook.Names(label).RefersTo, ";", ","), "~", ","), ")", "")
    For Each part In Split(formula, ",")
        If InStr(part, "!") > 0 Then addresses = addresses & "," & Mid(part, InStrRev(part, "!") + 1)
    Next part
    Set CellsNamed = sheet.Range(Mid(addresses, 2))
End Function
