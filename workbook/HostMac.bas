' Starts Python on a Mac by xlwings' RunPython, which works in the background and leaves Excel's sandbox.

' RunPython puts this file's path inside double quotes in a shell command, where these would not stay text.
Private Const UNSAFE As String = """$`\|"

Private Sub LaunchPython(ByVal arguments As String, ByRef problem As String)
    Dim index As Long
    For index = 1 To Len(UNSAFE)
        If InStr(ThisWorkbook.FullName, Mid(UNSAFE, index, 1)) > 0 Then
            problem = "Take the " & Mid(UNSAFE, index, 1) & " out of this file's name or folder: " & _
                "on a Mac, Python cannot be started from there."
            Exit Sub
        End If
    Next index
    On Error GoTo Failed
    RunPython "import xl_knight.launch;xl_knight.launch.main('" & arguments & "'.split())"
    Exit Sub
Failed:
    problem = NotStarted(Err.Description)
End Sub

' RunPython does not wait, so a Mac has no worksheet functions of ours. Their names are left to xlwings Lite.
Public Sub DescribeFunctions()
End Sub

Public Sub RecalculateDeferred()
End Sub

' macOS may be asking whether Python may control Excel.
Private Function SecondsToAnswer() As Long
    SecondsToAnswer = 120
End Function
