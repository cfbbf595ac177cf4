<customUI xmlns="http://schemas.microsoft.com/office/2006/01/customui">
  <ribbon>
    <tabs>
      <tab id="knightTab" label="Knight's tour">
        <group id="knightBoard" label="Board">
          <button id="knightNewBoard" label="New board" size="large" imageMso="TableInsert" onAction="Ribbon.OnNewBoard"
                  screentip="Add a sheet with a board and its settings"/>
        </group>
        <group id="knightRun" label="Tour">
          <button id="knightStart" label="Start" size="large" imageMso="MacroPlay" onAction="Ribbon.OnStart"
                  screentip="Tour the cells named Board"/>
          <button id="knightStop" label="Stop" size="large" imageMso="CancelRequest" onAction="Ribbon.OnStop"/>
          <button id="knightPause" label="Pause" onAction="Ribbon.OnPause" screentip="Pause, or go on"/>
          <button id="knightStep" label="Step" onAction="Ribbon.OnStep" screentip="Make one move, and show the exits"/>
          <button id="knightEveryStart" label="Every start" onAction="Ribbon.OnEveryStart"
                  screentip="Play one game from each square"/>
        </group>
      </tab>
    </tabs>
  </ribbon>
</customUI>
