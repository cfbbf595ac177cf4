"""A teacher's mark book: a row for each pupil, and a second sheet with the faults."""

from collections.abc import Iterator, Sequence
from typing import BinaryIO, NamedTuple

from openpyxl.styles import Border, Side
from openpyxl.worksheet.worksheet import Worksheet

from xl_knight import style
from xl_knight.addresses import Area, address, cell_at
from xl_knight.classroom.marking import Result, Task
from xl_knight.errors import listed
from xl_knight.writing.xlsx.draft import (
    HEADING_LOOK,
    Draft,
    Formula,
    aligned,
    box,
    fill,
    fit_to_page,
    font,
    set_heights,
    set_widths,
)
from xl_knight.writing.xlsx.package import write_package

_TOP, _LEFT = 6, 5  # of the marks
_COLUMNS = {"Result": 104, "Right": 46, "Wrong": 50, "Empty": 50}  # for each board, in pixels
_FAULT_COLUMNS = {"Name": 150, "File": 170, "Board": 100, "Result": 104, "What is wrong": 620}
_CHARACTERS_ON_A_LINE = 95
_COLOURS = {"Solved": "C9EBBD", "Unfinished": style.CURRENT, "Not attempted": style.PAPER_DARK}
_FAULTY = "F9CFCB"
_LINE = Side("thin", "FF" + style.RULE_LINE)
_CELL = {"border": box(style.RULE_LINE), "alignment": aligned()}
_TEXT = _CELL | {"alignment": aligned("left", indent=1)}


class _Pupil(NamedTuple):
    """`answers` has one result for each board of the task."""

    name: str
    file: str
    answers: Sequence[Result]


def write_mark_book(marked: Sequence[tuple[str, Sequence[Result]]], tasks: Sequence[Task], stream: BinaryIO) -> None:
    draft, pupils = Draft("marks"), [pupil for file in marked for pupil in _pupils_in(*file, len(tasks))]
    boards = [task.grid.sheet or f"Board {number}" for number, task in enumerate(tasks, 1)] or ["Tour"]
    _add_marks(draft, pupils, boards, [len(task.grid.board) - len(task.given) for task in tasks])
    _add_faults(draft, pupils, boards)
    write_package(draft, stream)


def _pupils_in(file: str, results: Sequence[Result], boards: int) -> list[_Pupil]:
    """With one board to answer, each board in a file is a pupil's. A name need be typed on only one sheet."""
    if boards < 2:
        return [_Pupil(result.pupil, result.title, [result]) for result in results]
    answers = [result for result in results if result.task is not None] or [results[0]] * boards
    return [_Pupil(next((result.pupil for result in results if result.pupil), ""), file, answers)]


def _outcome(result: Result) -> str:
    if result.grade.status == 0:
        return "Solved"
    if result.score is None:
        return "Unreadable" if result.grade.verdict == "unreadable" else "No answer"
    if not result.score.is_attempted:
        return "Not attempted"
    if result.grade.verdict == "open tour":
        return "Not closed"
    return "Mistakes" if result.score.wrong or result.grade.verdict == "not a tour" else "Unfinished"


def _add_marks(draft: Draft, pupils: Sequence[_Pupil], boards: Sequence[str], to_fill: Sequence[int]) -> None:
    sheet, right = draft.sheet("Marks"), _LEFT + len(_COLUMNS) * len(boards) - 1
    draft.put(sheet, cell_at(1, 1), "Marks", font=font(18, bold=True))
    note = "Given squares are not counted. The sheet Faults says what is wrong."
    draft.put(sheet, cell_at(2, 1), note, font=font(10, style.MUTED))
    set_heights(sheet, 1, 36, 20, 8, 24, *[24] * (1 + len(pupils)))
    out_of = (f" of {len(boards)}", f" of {sum(to_fill):,}" if to_fill else "")
    headings = {"Name": 150, "File": 170, f"Solved{out_of[0]}": 92, f"Right{out_of[1]}": 96}
    for col, (heading, pixels) in enumerate(headings.items(), 1):
        draft.put(sheet, Area(_TOP - 2 + (col > 2), col, _TOP - 1, col), heading, **HEADING_LOOK)
        set_widths(sheet, col, pixels)
    draft.put(sheet, Area(_TOP - 2, 3, _TOP - 2, 4), "Total", **HEADING_LOOK)
    for index, board in enumerate(boards):
        left = _LEFT + len(_COLUMNS) * index
        heading = f"{board}: {to_fill[index]:,} to fill" if to_fill else board
        draft.put(sheet, Area(_TOP - 2, left, _TOP - 2, left + len(_COLUMNS) - 1), heading, **HEADING_LOOK)
        for col, (heading, pixels) in enumerate(_COLUMNS.items(), left):
            draft.put(sheet, cell_at(_TOP - 1, col), heading, **HEADING_LOOK)
            set_widths(sheet, col, pixels)
    for row, pupil in enumerate(pupils, _TOP):
        draft.put(sheet, cell_at(row, 1), pupil.name or None, font=font(bold=True), **_TEXT)
        draft.put(sheet, cell_at(row, 2), pupil.file, font=font(9, style.MUTED), **_TEXT)
        for col, total in enumerate(_totals(pupil, Area(row, _LEFT, row, right)), 3):
            draft.put(sheet, cell_at(row, col), total, font=font(11, bold=True), fill=fill(style.INPUT), **_CELL)
        for index, result in enumerate(pupil.answers):
            _add_answer(draft, sheet, cell_at(row, _LEFT + len(_COLUMNS) * index), result)
    sheet.freeze_panes = address(_TOP, _LEFT if len(boards) > 2 else 1)
    fit_to_page(sheet, is_one_page=False)
    sheet.page_setup.fitToWidth = -(-len(boards) // 4)
    sheet.print_title_rows, sheet.print_title_cols = f"{_TOP - 2}:{_TOP - 1}", "A:B"


def _totals(pupil: _Pupil, marks: Area) -> Iterator[Formula]:
    """They are formulas, so that they follow a mark that the teacher changes."""
    headings = marks._replace(top=_TOP - 1, bottom=_TOP - 1).absolute()
    yield Formula(f'COUNTIF({marks},"Solved")', sum(result.grade.status == 0 for result in pupil.answers))
    yield Formula(f'SUMIF({headings},"Right",{marks})', sum(one.score.right for one in pupil.answers if one.score))


def _add_answer(draft: Draft, sheet: Worksheet, first: Area, result: Result) -> None:
    outcome, score = _outcome(result), result.score
    edge = Border(Side("medium", "FF" + style.FRAME), _LINE, _LINE, _LINE)
    draft.put(sheet, first, outcome, fill=fill(_COLOURS.get(outcome, _FAULTY)), border=edge, alignment=aligned())
    counts = (score.right, len(score.wrong), score.empty) if score and score.is_attempted else (None,) * 3
    for offset, count in enumerate(counts, 1):
        draft.put(sheet, first.shifted(0, offset), count, font=font(10, style.INK if count else style.HOLE), **_CELL)


def _add_faults(draft: Draft, pupils: Sequence[_Pupil], boards: Sequence[str]) -> None:
    sheet = draft.sheet("Faults")
    for col, (heading, pixels) in enumerate(_FAULT_COLUMNS.items(), 1):
        draft.put(sheet, cell_at(1, col), heading, **HEADING_LOOK)
        set_widths(sheet, col, pixels)
    set_heights(sheet, 1, 24)
    rows = [
        (pupil.name, pupil.file, board, _outcome(result), _what_is_wrong(result))
        for pupil in pupils
        for board, result in zip(boards, pupil.answers, strict=True)
        if _outcome(result) not in ("Solved", "Not attempted")
    ]
    for row, texts in enumerate(rows, 2):
        set_heights(sheet, row, 24 + 16 * (len(texts[-1]) // _CHARACTERS_ON_A_LINE))
        for col, text in enumerate(texts, 1):
            looks = _CELL | {"alignment": aligned("left", wrap=col == len(texts), indent=1)}
            draft.put(sheet, cell_at(row, col), text or None, **looks)
    sheet.freeze_panes, sheet.print_title_rows = "A2", "1:1"
    fit_to_page(sheet, is_one_page=False)


def _what_is_wrong(result: Result) -> str:
    wrong = result.score.wrong if result.score else []
    return result.grade.text + (f" Wrong {'squares' if wrong[1:] else 'square'}: {listed(wrong)}." if wrong else "")
