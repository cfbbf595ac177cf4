' The add-in's ribbon. It does what the macro workbook's buttons do, to the active workbook.
Option Explicit

Public Sub OnNewBoard(ByVal control As Object)
    On Error GoTo NotAdded
    If ActiveWorkbook Is Nothing Then
        ThisWorkbook.Worksheets(1).Copy
    Else
        ThisWorkbook.Worksheets(1).Copy After:=ActiveWorkbook.ActiveSheet
    End If
    Exit Sub
NotAdded:
    MsgBox "No sheet could be added: " & Err.Description & " Try a new workbook.", vbExclamation, "Knight's tour"
End Sub

Public Sub OnStart(ByVal control As Object)
    If IsPassedOn("StartKnightsTour") Then Exit Sub
    If HasBoard() Then BeginRun ActiveWorkbook, "start"
End Sub

Public Sub OnStop(ByVal control As Object)
    If IsPassedOn("StopKnightsTour") Then Exit Sub
    StopIn ActiveWorkbook
End Sub

Public Sub OnPause(ByVal control As Object)
    If IsPassedOn("PauseKnightsTour") Then Exit Sub
    PauseKnightsTour
End Sub

Public Sub OnStep(ByVal control As Object)
    If IsPassedOn("StepKnightsTour") Then Exit Sub
    If HasBoard() Then StepIn ActiveWorkbook
End Sub

Public Sub OnEveryStart(ByVal control As Object)
    If IsPassedOn("PlayEveryStart") Then Exit Sub
    If HasBoard() Then BeginRun ActiveWorkbook, "every"
End Sub

Public Sub OnAccessibility(ByVal control As Object)
    If IsPassedOn("ShowAccessibility") Then Exit Sub
    If HasBoard() Then BeginRun ActiveWorkbook, "table"
End Sub

Public Sub OnSolve(ByVal control As Object)
    If IsPassedOn("SolveBoard") Then Exit Sub
    If HasBoard() Then BeginRun ActiveWorkbook, "solve"
End Sub

Public Sub OnClear(ByVal control As Object)
    If IsPassedOn("ClearBoard") Then Exit Sub
    If HasBoard() Then BeginRun ActiveWorkbook, "clear"
End Sub

Public Sub OnKeep(ByVal control As Object)
    If IsPassedOn("KeepTour") Then Exit Sub
    If HasBoard() Then BeginRun ActiveWorkbook, "keep"
End Sub

Public Sub OnPlay(ByVal control As Object)
    If IsPassedOn("PlayByHand") Then Exit Sub
    If HasBoard() Then PlayIn ActiveWorkbook
End Sub

Public Sub OnUndo(ByVal control As Object)
    If IsPassedOn("UndoMove") Then Exit Sub
    If HasBoard() Then SendToGame ActiveWorkbook, "U"
End Sub

Public Sub OnHint(ByVal control As Object)
    If IsPassedOn("GiveHint") Then Exit Sub
    If HasBoard() Then SendToGame ActiveWorkbook, "H"
End Sub

' A workbook with buttons of its own gets the press, since only its own launcher hears its clicks.
Private Function IsPassedOn(ByVal macro As String) As Boolean
    Dim isSelfServed As Boolean
    If ActiveWorkbook Is Nothing Then Exit Function
    AskIfSelfServed ActiveWorkbook, isSelfServed
    IsPassedOn = isSelfServed
    On Error GoTo NotRun
    If isSelfServed Then Application.Run "'" & Replace(ActiveWorkbook.Name, "'", "''") & "'!" & macro
    Exit Function
NotRun:
    MsgBox "This workbook has buttons of its own. Enable its macros, or close it and run: xl-knight workbook """ & _
        ActiveWorkbook.Name & """ --update", vbExclamation, "Knight's tour"
End Function

Private Function HasBoard() As Boolean
    Dim definedName As Object
    ThisWorkbook.ListenToExcel
    If Not ActiveWorkbook Is Nothing Then
        For Each definedName In ActiveWorkbook.Names
            If Right("!" & LCase(definedName.Name), 6) = "!board" Then HasBoard = True
        Next definedName
        If HasBoard Then Exit Function
        If TypeName(Selection) = "Range" Then
            If Selection.CountLarge > 1 Then
                HasBoard = SelectionBecomesBoard()
                Exit Function
            End If
        End If
    End If
    MsgBox "There is no Board. Select some empty cells and press Start, or press New board.", vbInformation, "Knight's tour"
End Function

Private Function SelectionBecomesBoard() As Boolean
    If MsgBox("There is no Board. Make the selected cells, " & Selection.Address(False, False) & ", the Board?", _
        vbYesNo + vbQuestion, "Knight's tour") = vbYes Then
        Selection.Name = "Board"
        SelectionBecomesBoard = True
    End If
End Function
