"""A teacher's mark book: a row for each pupil, and a second sheet with the faults.

A hidden sheet keeps the marks as they were given, by which `late_answers` tells what the teacher has changed.
"""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import BinaryIO

from openpyxl.styles import Border, Side

from xl_knight import style
from xl_knight.addresses import MAX_ROWS, Area, address, cell_at
from xl_knight.classroom.marking import Marked
from xl_knight.classroom.pupils import Pupil
from xl_knight.classroom.register import Register
from xl_knight.classroom.scoring import Task
from xl_knight.errors import counted, listed
from xl_knight.writing.xlsx.draft import HEADING_LOOK, Draft, Formula, Sheet, Value, aligned, box, fill, font
from xl_knight.writing.xlsx.package import write_package

MARKS = "Marks"
FAULTS = "Faults"
RECORD = "xl-knight"
TOP = 6  # the first pupil's row
LEFT = 5  # the first board's column
IDENTITY_COLUMN = 3  # on the hidden sheet, which has no totals
TOTALS = Area(TOP, 3, MAX_ROWS, 4)
ROW_PIXELS = 24
COLUMNS = {"Result": 104, "Right": 46, "Wrong": 50, "Empty": 50}  # for each board, in pixels
FAULT_COLUMNS = {"Name": 190, "File": 230, "Board": 100, "Result": 120, "What is wrong": 620}
_CHARACTERS_ON_A_LINE = 95
_BOARDS_ON_A_PAGE = 4
_COLOURS = {"Solved": "C9EBBD", "Unfinished": style.CURRENT, "Not attempted": style.PAPER_DARK}
ANY_TOUR = "Tour"  # the board's name when there is no task
_FAULTY = "F9CFCB"
_NO_SCORE = {"unreadable": "Unreadable", "the key": "The key"}
_LINE = Side("thin", "FF" + style.RULE_LINE)
_CELL = {"border": box(style.RULE_LINE), "alignment": aligned()}
_TEXT = _CELL | {"alignment": aligned("left", indent=1)}


def write_mark_book(register: Register, stream: BinaryIO) -> None:
    draft = Draft("marks")
    pupils = register.pupils
    boards = register.board_names or [ANY_TOUR]
    marks = _add_marks(draft, register.tasks, boards)
    for row, pupil in enumerate(pupils, TOP):
        put_pupil(marks, row, pupil)
        put_totals(marks, row, len(pupil.answers))
    faults = _add_faults(draft)
    rows = [texts for pupil in pupils for texts in faults_of(pupil, register)]
    with_a_row = {id(work.file) for pupil in pupils for work in pupil.works}
    rows += [
        ("", file.place.as_posix(), "", "Passed over", f"{why.capitalize()}.")
        for file, why in register.passed_over
        if id(file) not in with_a_row
    ]
    for row, texts in enumerate(rows, 2):
        put_fault(faults, row, texts)
    record = draft.add_sheet(RECORD, is_plain=True, is_hidden=True)
    record.put(cell_at(1, 1), digest_of(register.tasks))
    for row, pupil in enumerate(pupils, 2):
        put_record(record, row, entries_of(pupil), pupil)
    write_package(draft, stream)


def digest_of(tasks: Sequence[Task]) -> str:
    boards = [(list(task.grid.position.texts()), task.must_close) for task in tasks]
    return f"task {hashlib.sha256(repr(boards).encode()).hexdigest()[:16]}"


def entries_of(pupil: Pupil) -> dict[int, Value]:
    """Return what the pupil's row holds in each column, but for the totals."""
    marks = [value for result in pupil.answers for value in _marks_of(result)]
    return {1: pupil.name, 2: pupil.file, **dict(enumerate(marks, LEFT))}


def put_pupil(sheet: Sheet, row: int, pupil: Pupil) -> None:
    sheet.set_heights(row, ROW_PIXELS)
    for col, value in entries_of(pupil).items():
        put_entry(sheet, cell_at(row, col), value)
    for col in range(3, LEFT):
        sheet.put(cell_at(row, col), None, font=font(11, bold=True), fill=fill(style.INPUT), **_CELL)
    if pupil.warning:
        sheet.api.cell(row, 1).fill = fill(_FAULTY)


def put_entry(sheet: Sheet, cell: Area, value: Value) -> None:
    if cell.left < LEFT:
        sheet.put(cell, value, font=font(bold=True) if cell.left == 1 else font(9, style.MUTED), **_TEXT)
    elif isinstance(value, str):
        edge = Border(Side("medium", "FF" + style.FRAME), _LINE, _LINE, _LINE)
        sheet.put(cell, value, fill=fill(_COLOURS.get(value, _FAULTY)), border=edge, alignment=aligned())
    else:
        sheet.put(cell, value, font=font(10, style.INK if value else style.HOLE), **_CELL)


def put_totals(sheet: Sheet, row: int, boards: int) -> None:
    for col, total in enumerate(totals_of(sheet, row, boards), 3):
        sheet.put(cell_at(row, col), total)


def totals_of(sheet: Sheet, row: int, boards: int) -> Iterator[Formula]:
    """Yield a row's totals, as formulas, so that they follow a mark that the teacher changes."""
    marks = Area(row, LEFT, row, LEFT + len(COLUMNS) * boards - 1)
    headings = marks._replace(top=TOP - 1, bottom=TOP - 1).absolute()
    values = [sheet.api.cell(row, col).value for col in range(marks.left, marks.right + 1)]
    right = [value for value in values[1 :: len(COLUMNS)] if isinstance(value, int | float)]
    yield Formula(f'COUNTIF({marks},"Solved")', [str(value).lower() for value in values].count("solved"))
    yield Formula(f'SUMIF({headings},"Right",{marks})', sum(right))


def put_record(sheet: Sheet, row: int, entries: Mapping[int, Value], pupil: Pupil) -> None:
    for col, value in {**entries, IDENTITY_COLUMN: json.dumps(pupil.identity._asdict())}.items():
        sheet.put(cell_at(row, col), value)


def faults_of(pupil: Pupil, register: Register) -> Iterator[tuple[str, ...]]:
    if pupil.warning:
        yield pupil.name, pupil.file, "", "Check the name", pupil.warning
    for board, result in zip(register.board_names or [ANY_TOUR], pupil.answers, strict=True):
        if _outcome(result) not in ("Solved", "Not attempted"):
            is_about_the_file = len(register.tasks) > 1 and result.task is None
            yield pupil.name, pupil.file, "" if is_about_the_file else board, _outcome(result), _what_is_wrong(result)
            if is_about_the_file:
                return


def put_fault(sheet: Sheet, row: int, texts: Sequence[str]) -> None:
    sheet.set_heights(row, ROW_PIXELS + 16 * (len(texts[-1]) // _CHARACTERS_ON_A_LINE))
    for col, text in enumerate(texts, 1):
        looks = _CELL | {"alignment": aligned("left", wrap=col == len(texts), indent=1)}
        sheet.put(cell_at(row, col), text or None, **looks)


def _marks_of(result: Marked) -> tuple[Value, ...]:
    score = result.score
    counts = (score.right, len(score.wrong), score.empty) if score and score.is_attempted else (None,) * 3
    return _outcome(result), *counts


def _outcome(result: Marked) -> str:
    grade = result.grade
    if grade.status == 0:
        return "Solved"
    if result.score is None:
        return _NO_SCORE.get(grade.verdict, "No answer")
    if not result.score.is_attempted:
        return "Not attempted"
    if grade.verdict == "open tour":
        return "Not closed"
    is_faulty = grade.flaw and grade.flaw.kind != "missing"  # a puzzle that nobody has begun has only gaps
    return "Mistakes" if result.score.wrong or is_faulty else "Unfinished"


def _add_marks(draft: Draft, tasks: Sequence[Task], boards: Sequence[str]) -> Sheet:
    sheet = draft.add_sheet(MARKS)
    to_fill = [len(task.grid.board) - len(task.given) for task in tasks]
    note = "Given squares do not count. The sheet Faults lists the mistakes. Put comments on the right."
    sheet.put_title(1, "Marks", note)
    sheet.set_heights(2, 20, 8, ROW_PIXELS, ROW_PIXELS)
    for col, heading in enumerate(("Name", "File"), 1):
        sheet.put(Area(TOP - 2, col, TOP - 1, col), heading, **HEADING_LOOK)
        sheet.set_widths(col, FAULT_COLUMNS[heading])
    totals = {f"Solved of {len(boards)}": 92, f"Right of {sum(to_fill):,}" if tasks else "Right": 96}
    _put_headings(sheet, 3, "Total", totals)
    for index, board in enumerate(boards):
        heading = f"{board}: {to_fill[index]:,} to fill" if tasks else board
        _put_headings(sheet, LEFT + len(COLUMNS) * index, heading, COLUMNS)
    sheet.refuse_typing(TOTALS, "To change it, change the marks to its right.")
    sheet.api.freeze_panes = address(TOP, LEFT if len(boards) > 2 else 1)
    sheet.fit_to_page(is_one_page=False)
    sheet.api.page_setup.fitToWidth = -(-len(boards) // _BOARDS_ON_A_PAGE)
    sheet.api.print_title_rows = f"{TOP - 2}:{TOP - 1}"
    sheet.api.print_title_cols = "A:B"
    return sheet


def _put_headings(sheet: Sheet, left: int, over_all: str, widths: dict[str, int]) -> None:
    sheet.put(Area(TOP - 2, left, TOP - 2, left + len(widths) - 1), over_all, **HEADING_LOOK)
    for col, (heading, pixels) in enumerate(widths.items(), left):
        sheet.put(cell_at(TOP - 1, col), heading, **HEADING_LOOK)
        sheet.set_widths(col, pixels)


def _add_faults(draft: Draft) -> Sheet:
    sheet = draft.add_sheet(FAULTS)
    sheet.put_headings(1, FAULT_COLUMNS)
    for col, pixels in enumerate(FAULT_COLUMNS.values(), 1):
        sheet.set_widths(col, pixels)
    sheet.set_heights(1, ROW_PIXELS)
    sheet.fit_to_page(is_one_page=False)
    return sheet


def _what_is_wrong(result: Marked) -> str:
    grade = result.grade
    text = f"Cannot read the file: {grade.fault}" if grade.verdict == "unreadable" else grade.text
    if result.score and (wrong := result.score.wrong):
        text += f" Wrong {'squares' if wrong[1:] else 'square'}: {listed(wrong)}."
    if result.score and result.score.loose:
        text += f" Not counted: {counted(result.score.loose, 'number')} that no legal path leads to."
    return text
