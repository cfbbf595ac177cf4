<customUI xmlns="http://schemas.microsoft.com/office/2006/01/customui">
  <ribbon>
    <tabs>
      <tab id="knightTab" label="Knight's tour">
        <group id="knightBoard" label="The board">
          <button id="knightNewBoard" label="New board" size="large" imageMso="TableInsert" onAction="Ribbon.OnNewBoard"
                  supertip="Adds a sheet with a board and its settings."/>
          <button id="knightSolve" label="Solve" onAction="Ribbon.OnSolve" supertip="{Solve}"/>
          <button id="knightClear" label="Clear" onAction="Ribbon.OnClear" supertip="{Clear}"/>
          <button id="knightKeep" label="Keep" onAction="Ribbon.OnKeep" supertip="{Keep}"/>
        </group>
        <group id="knightRun" label="Watch the knight">
          <button id="knightStart" label="Start" size="large" imageMso="MacroPlay" onAction="Ribbon.OnStart"
                  supertip="{Start}"/>
          <button id="knightStop" label="Stop" size="large" imageMso="CancelRequest" onAction="Ribbon.OnStop"
                  supertip="{Stop}"/>
          <button id="knightPause" label="Pause" onAction="Ribbon.OnPause" supertip="{Pause}"/>
          <button id="knightStep" label="Step" onAction="Ribbon.OnStep" supertip="{Step}"/>
        </group>
        <group id="knightGame" label="Play by hand">
          <button id="knightPlay" label="Play" onAction="Ribbon.OnPlay" supertip="{Play}"/>
          <button id="knightUndo" label="Undo" onAction="Ribbon.OnUndo" supertip="{Undo}"/>
          <button id="knightHint" label="Hint" onAction="Ribbon.OnHint" supertip="{Hint}"/>
        </group>
        <group id="knightCompare" label="Compare squares">
          <button id="knightEveryStart" label="Every start" onAction="Ribbon.OnEveryStart" supertip="{Every start}"/>
          <button id="knightAccessibility" label="Accessibility" onAction="Ribbon.OnAccessibility"
                  supertip="{Accessibility}"/>
        </group>
      </tab>
    </tabs>
  </ribbon>
</customUI>
