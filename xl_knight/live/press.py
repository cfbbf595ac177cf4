"""What every button does first: bring the Board up to date, look at what it holds, and open a view on it."""

from collections.abc import Mapping
from typing import Any

from xl_knight.errors import InputError
from xl_knight.live.board_display import BoardDisplay, Look
from xl_knight.live.frame import Frame
from xl_knight.live.inspection import Contents, inspect_board
from xl_knight.live.panel import Panel
from xl_knight.live.path_line import PathLine
from xl_knight.live.regions import SheetRegion
from xl_knight.live.resizing import redraw
from xl_knight.live.run_control import RunControl
from xl_knight.live.view import View
from xl_knight.tours.board import Square
from xl_knight.tours.faults import Fault, Faults
from xl_knight.workbook_format import FrameNote


class Press:
    """One press of a button, on one Board."""

    def __init__(self, control: RunControl, panel: Panel) -> None:
        self.control, self.panel = control, panel
        self.look: Look = control.call(panel.look)
        self._frame: Frame | None = None

    def redraw(self) -> None:
        self._frame, has_new_size = self.control.call(lambda: redraw(self.panel))
        if frame := self._frame:
            self.control.try_call(frame.restore_shading)
        if has_new_size and (line := self._line()):
            self.control.try_call(lambda: line.show(None))  # even if the button then refuses, no old path stays

    def keep_time(self, delay: float | None = None) -> None:
        """Read the delay, and the presses so far. `delay` takes the place of the setting."""
        control = self.control
        control.read_delay = self.panel.delay if delay is None else lambda: delay
        control.delay = control.call(control.read_delay)
        control.listen()

    def inspect(self, region: SheetRegion | None = None) -> Contents:
        return self.control.call(lambda: inspect_board(region or self.panel.board, self.look.piece))

    def require_nothing_typed(self, contents: Contents) -> None:
        launcher = self.control.launcher
        if contents.typed and launcher and launcher.format >= 2:  # Solve and Clear came with format 2
            contents.require_nothing_typed("Press Solve to keep the typed steps, or Clear to remove them.")
        contents.require_nothing_typed("Empty the Board, or give that name to other cells.")

    def view(self, contents: Contents, given: Mapping[int, Square] | None = None) -> View:
        numbers = {square: step for step, square in (given or {}).items()}
        is_an_example = contents.region is not self.panel.board  # on its own sheet, whose squares are small
        look = self.look._replace(number_size=Look().number_size) if is_an_example else self.look
        display = self.control.call(lambda: BoardDisplay(contents, look, numbers))
        if is_an_example:
            self.control.try_call(contents.region.sheet.activate)  # xlwings refuses if another Excel is in front
        return View(self.control, display, None if is_an_example else self._line())

    def _line(self) -> PathLine | None:
        cells = self.control.try_call(lambda: self.panel.region("PathLine"))
        return PathLine(cells, is_square=self._frame is not None) if cells else None

    def cleared_view(self, contents: Contents) -> View:
        self.require_nothing_typed(contents)
        view = self.view(contents)
        view.clear()
        self.update_note(hints=0, given=frozenset())
        return view

    def show_seed(self, seed: int | None) -> None:
        cell = self.control.try_call(lambda: self.panel.region("LastSeed"))
        self.control.write_output(cell, "" if seed is None else float(seed))

    @property
    def note(self) -> FrameNote:
        return self._frame.note if self._frame else FrameNote((0, 0), (0, 0))

    def update_note(self, **changes: Any) -> None:
        """The note is kept in the sheet, so that it is saved with the Board."""

        def write() -> None:
            self._frame = Frame.around(self.panel.board)
            if self._frame:
                self._frame.write_note(self._frame.note._replace(**changes))

        if self._frame and self.note._replace(**changes) != self.note:
            self.control.try_call(write)

    def select(self, square: Square) -> None:
        self.control.try_call(lambda: self.panel.board.cells([square])[0].select())

    def faults(self, contents: Contents) -> Faults:
        return Faults(contents.position, contents.region.place)

    def steps(self, contents: Contents) -> dict[int, Square]:
        """Return the steps on the Board. One that no tour could have is refused, and selected."""
        faults = self.faults(contents)
        zeros = [square for square, number in contents.numbers.items() if not number and not contents.is_stale]
        zero = (
            Fault("out of range", f"steps count from 1, and there is a 0 at {faults.place(zeros[0])}", zeros[0])
            if zeros
            else None
        )
        if fault := zero or faults.repeated() or faults.too_high():
            raise self.refusal(fault, "Not part of a tour")
        return contents.position.steps()

    def refusal(self, fault: Fault, verdict: str) -> InputError:
        if fault.square:
            self.select(fault.square)
        return InputError(f"{verdict}: {fault}. Change that cell, or press Clear.")
