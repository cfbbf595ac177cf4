' Starts Python on Windows: with no console, and without waiting, so that Excel stays usable.
Option Explicit

Private Const PERMISSION_DENIED As Long = 70

Private process As Object

' Returns what went wrong, or "".
Public Function LaunchPython(ByVal arguments As String) As String
    Dim scriptHost As Object
    Dim variables As Object
    Dim python As String
    On Error GoTo Failed
    Set scriptHost = CreateObject("WScript.Shell")
    python = PythonPath()
    If InStr(python, "%") > 0 Then
        ' Exec expands %NAME% once, so a percent sign is only safe inside a variable.
        Set variables = scriptHost.Environment("Process")
        variables.Item("XL_KNIGHT_PYTHON") = python
        python = "%XL_KNIGHT_PYTHON%"
    End If
    Set process = scriptHost.Exec("""" & python & """ -P -m xl_knight.launch " & arguments & _
        " --window=" & CStr(Application.Hwnd))
    Exit Function
Failed:
    If Err.Number = PERMISSION_DENIED Then
        LaunchPython = "A security rule stops Office from starting programs (error 70), so the buttons cannot " & _
            "start Python. Only an administrator can lift it. In Command Prompt, xl-knight play shows a tour in " & _
            "Excel, and xl-knight export tour.xlsx writes one."
    Else
        LaunchPython = NotStarted(OneLine(Err.Description))
    End If
End Function

' Returns Python's last words if it has ended, or "".
Public Function PythonFailure() As String
    Dim words As String
    If process Is Nothing Then Exit Function
    If process.Status = 0 Or process.ExitCode = 0 Then Exit Function
    If Not process.StdErr.AtEndOfStream Then words = process.StdErr.ReadAll()
    PythonFailure = "Python failed with exit status " & CStr(process.ExitCode) & ": " & Right(OneLine(words), 250)
End Function

' The first start can be slow, while Python compiles and a virus scanner reads along. A live process gets its time.
Public Function SecondsToAnswer() As Long
    SecondsToAnswer = IIf(IsPythonAlive(), 300, 20)
End Function

Public Function IsPythonAlive() As Boolean
    If Not process Is Nothing Then IsPythonAlive = (process.Status = 0)
End Function

Public Function DoctorAdvice() As String
    DoctorAdvice = "To find out why, run this in Command Prompt: """ & _
        Replace(PythonPath(), "pythonw.exe", "python.exe") & """ -m xl_knight doctor"
End Function

Private Function OneLine(ByVal text As String) As String
    OneLine = Trim(Replace(Replace(text, vbCr, ""), vbLf, " "))
End Function
