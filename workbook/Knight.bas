' The buttons. Each starts Python, or leaves a note for the Python that is running: see the module Launcher.
Option Explicit

Public Sub StartKnightsTour()
    BeginRun ThisWorkbook, "start"
End Sub

Public Sub PlayEveryStart()
    BeginRun ThisWorkbook, "every"
End Sub

Public Sub ShowAccessibility()
    BeginRun ThisWorkbook, "table"
End Sub

Public Sub SolveBoard()
    BeginRun ThisWorkbook, "solve"
End Sub

Public Sub ClearBoard()
    BeginRun ThisWorkbook, "clear"
End Sub

Public Sub KeepTour()
    BeginRun ThisWorkbook, "keep"
End Sub

Public Sub PlayByHand()
    PlayIn ThisWorkbook
End Sub

Public Sub UndoMove()
    SendToGame ThisWorkbook, "U"
End Sub

Public Sub GiveHint()
    SendToGame ThisWorkbook, "H"
End Sub

Public Sub StepKnightsTour()
    StepIn ThisWorkbook
End Sub

Public Sub PauseKnightsTour()
    Press "P"
End Sub

Public Sub StopKnightsTour()
    StopIn ThisWorkbook
End Sub

Public Sub BeginRun(ByVal book As Object, ByVal action As String)
    Launch book, action, "", ""
End Sub

Public Sub StepIn(ByVal book As Object)
    If IsRunning() Then
        Press "S"
    Else
        Launch book, "start", "S", ""
    End If
End Sub

' A game that is resting has no Python, and needs one to put out its lit squares.
Public Sub StopIn(ByVal book As Object)
    If IsRunning() Then
        Press "X"
    ElseIf OpenGame(book) <> "" Then
        Launch book, "play", "X", ""
    End If
End Sub

Public Sub PlayIn(ByVal book As Object)
    Launch book, "play", "", "c0;"
End Sub

' With no game going, a click, Undo or Hint goes on with the path that is on the Board.
Public Sub SendToGame(ByVal book As Object, ByVal entry As String)
    If IsPlayingIn(book) Then
        AddToQueue entry
    Else
        Launch book, "play", "", "c1:" & entry & ";"
    End If
End Sub
