' The buttons. Each starts Python, or leaves a note for the Python that is running: see Launcher.bas.

Public Sub StartKnightsTour()
    BeginRun OwnBook(), "start"
End Sub

Public Sub PlayEveryStart()
    BeginRun OwnBook(), "every"
End Sub

Public Sub ShowAccessibility()
    BeginRun OwnBook(), "table"
End Sub

Public Sub SolveBoard()
    BeginRun OwnBook(), "solve"
End Sub

Public Sub ClearBoard()
    BeginRun OwnBook(), "clear"
End Sub

Public Sub KeepTour()
    BeginRun OwnBook(), "keep"
End Sub

Public Sub PlayByHand()
    PlayIn OwnBook()
End Sub

Public Sub UndoMove()
    SendToGame OwnBook(), "U"
End Sub

Public Sub GiveHint()
    SendToGame OwnBook(), "H"
End Sub

Public Sub StepKnightsTour()
    StepIn OwnBook()
End Sub

Public Sub PauseKnightsTour()
    Press "P"
End Sub

Public Sub StopKnightsTour()
    StopIn OwnBook()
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
    HoldEvents
    If IsPlayingIn(book) Then
        AddToQueue entry
    Else
        Launch book, "play", "", "c1:" & entry & ";"
    End If
End Sub
