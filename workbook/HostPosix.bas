' What is the same on a Mac and in Calc, where Python is started with no way to watch it.

Private Function ShellQuoted(ByVal word As String) As String
    ShellQuoted = "'" & Replace(word, "'", "'\''") & "'"
End Function

Private Function PythonFailure() As String
    PythonFailure = ""
End Function

Private Function IsPythonAlive() As Boolean
    IsPythonAlive = False
End Function

Private Function DoctorAdvice() As String
    DoctorAdvice = "To find out why, run this in a terminal: " & ShellQuoted(PythonPath()) & " -m xl_knight doctor"
End Function
