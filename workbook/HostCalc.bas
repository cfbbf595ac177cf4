' Starts Python from LibreOffice Calc, and opens a pipe for it to call back on.
' There is no Option Explicit, because VBA checkers do not know Calc's ConvertToURL and CreateUnoService.

Private acceptor As Object
Private pipeName As String

' Returns what went wrong, or "".
Public Function Launch(ByVal arguments As String) As String
    On Error GoTo NotStarted
    If Dir(ConvertToURL(Knight.PythonPath())) = "" Then
        Launch = "Python could not be started (" & Knight.PythonPath() & "): there is no such file."
        Exit Function
    End If
    If pipeName = "" Then
        ' Whoever knows the name can drive Calc, so it holds the secret that was drawn for this workbook.
        pipeName = "xlknight" & Knight.Note("B3") & Knight.Note("B4")
        Set acceptor = CreateUnoService("com.sun.star.office.Acceptor")
        acceptor.initialize Array("pipe,name=" & pipeName & ";urp;", True)
    End If
    ' As a URL, the path has no space or quote for Shell to split it at.
    Shell Replace(ConvertToURL(Knight.PythonPath()), "'", "%27") & " -P -m xl_knight.launch " & arguments & _
        " --pipe=" & pipeName, 0
    Exit Function
NotStarted:
    Launch = "Python could not be started (" & Knight.PythonPath() & "): " & Err.Description
End Function

' Calc does not tell how a program ended; silence is the only sign.
Public Function Failure() As String
    Failure = ""
End Function

Public Function MacroName(ByVal procedure As String) As String
    MacroName = "Knight." & procedure
End Function
