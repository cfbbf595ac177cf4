' Starts Python on a Mac by xlwings' RunPython, which works in the background and leaves Excel's sandbox.
Option Explicit

' RunPython puts this file's path inside double quotes in a shell command, where these would not stay text.
Private Const UNSAFE As String = """$`\|"

' Returns what went wrong, or "".
Public Function LaunchPython(ByVal arguments As String) As String
    Dim index As Long
    For index = 1 To Len(UNSAFE)
        If InStr(ThisWorkbook.FullName, Mid(UNSAFE, index, 1)) > 0 Then
            LaunchPython = "Take the " & Mid(UNSAFE, index, 1) & " out of this file's name or folder: " & _
                "on a Mac, Python cannot be started from there."
            Exit Function
        End If
    Next index
    RunPython "import xl_knight.launch;xl_knight.launch.main('" & arguments & "'.split())"
End Function

' RunPython does not wait, so a worksheet function cannot get its answer.
Public Function AskPython(ByVal request As String, ByRef answer As String) As String
    AskPython = "On a Mac, VBA cannot wait for Python. Use this function through the free add-in xlwings Lite, " & _
        "with xl-knight as a plugin."
End Function

' RunPython shows Python's errors itself.
Public Function PythonFailure() As String
    PythonFailure = ""
End Function

' There is no way to see that.
Public Function IsPythonAlive() As Boolean
    IsPythonAlive = False
End Function

' macOS may be asking whether Python may control Excel.
Public Function SecondsToAnswer() As Long
    SecondsToAnswer = 120
End Function

Public Function DoctorAdvice() As String
    DoctorAdvice = "To find out why, run this in a terminal: " & ShellQuoted(PythonPath()) & " -m xl_knight doctor"
End Function
