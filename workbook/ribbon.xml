<customUI xmlns="http://schemas.microsoft.com/office/2006/01/customui">
  <ribbon>
    <tabs>
      <tab id="knightTab" label="Knight's tour">
        <group id="knightBoard" label="The board">
          <button id="knightNewBoard" label="New board" size="large" imageMso="TableInsert" onAction="XlKnightRibbon.OnNewBoard"
                  supertip="Adds a sheet with a board and its settings."/>
          <button id="knightSolve" label="Solve" onAction="XlKnightRibbon.OnSolve" supertip="{Solve}"/>
          <button id="knightClear" label="Clear" onAction="XlKnightRibbon.OnClear" supertip="{Clear}"/>
          <button id="knightKeep" label="Keep" onAction="XlKnightRibbon.OnKeep" supertip="{Keep}"/>
        </group>
        <group id="knightRun" label="Watch the knight">
          <button id="knightStart" label="Start" size="large" imageMso="MacroPlay" onAction="XlKnightRibbon.OnStart"
                  supertip="{Start}"/>
          <button id="knightStop" label="Stop" size="large" imageMso="CancelRequest" onAction="XlKnightRibbon.OnStop"
                  supertip="{Stop}"/>
          <button id="knightPause" label="Pause" onAction="XlKnightRibbon.OnPause" supertip="{Pause}"/>
          <button id="knightStep" label="Step" onAction="XlKnightRibbon.OnStep" supertip="{Step}"/>
        </group>
        <group id="knightGame" label="Play by hand">
          <button id="knightPlay" label="Play" onAction="XlKnightRibbon.OnPlay" supertip="{Play}"/>
          <button id="knightUndo" label="Undo" onAction="XlKnightRibbon.OnUndo" supertip="{Undo}"/>
          <button id="knightHint" label="Hint" onAction="XlKnightRibbon.OnHint" supertip="{Hint}"/>
        </group>
        <group id="knightCompare" label="Compare squares">
          <button id="knightEveryStart" label="Every start" onAction="XlKnightRibbon.OnEveryStart" supertip="{Every start}"/>
          <button id="knightAccessibility" label="Accessibility" onAction="XlKnightRibbon.OnAccessibility"
                  supertip="{Accessibility}"/>
        </group>
      </tab>
    </tabs>
  </ribbon>
</customUI>
