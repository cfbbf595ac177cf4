"""The tour that works by formulas alone: a sheet like the export's, and the sheet of steps that finds the path."""

from collections.abc import Sequence
from itertools import pairwise

from openpyxl.styles import Font
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.styles.numbers import NumberFormat
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from xl_knight import style
from xl_knight.addresses import Area, cell_at, column_letters
from xl_knight.errors import InputError
from xl_knight.tours.board import JUMPS, Board, Square, is_jump
from xl_knight.tours.cells.marks import HOLE_MARK
from xl_knight.tours.position import Position
from xl_knight.tours.rules.walk import VBA_ORDER
from xl_knight.writing.xlsx import charts
from xl_knight.writing.xlsx.board import HOLE_FILL, Layout, draw_board
from xl_knight.writing.xlsx.draft import (
    HEADING_LOOK,
    UNLOCKED,
    Draft,
    Formula,
    add_conditional_formats,
    aligned,
    box,
    fill,
    fit_to_page,
    font,
    protect,
    set_heights,
    set_widths,
    styled_cell,
)
from xl_knight.writing.xlsx.replay import (
    AS_THE_KNIGHT,
    PanelEntry,
    add_path_chart,
    add_step_panel,
    finish_with_a_panel,
    hide_later_numbers,
    open_sheet,
    replay_layout,
    zoom_for,
)
from xl_knight.writing.xlsx.steps_sheet import (
    COLUMNS,
    FIRST_ROW,
    RULE_NAMES,
    VISIBLE,
    Entry,
    StepsTable,
    holes_text,
    steps_for,
)

MAX_SIDE = 20
_SEEDS_TO_TRY = 30
_EXPLANATION = (
    "A square’s exits are the unvisited squares that are a jump from it. A row shows the exits of each legal square.",
    "The knight goes to the one with the fewest, so that squares which are hard to reach are not left behind.",
    "In a tie, warnsdorff uses the draw, ordered takes the first, and roth takes the one farthest from the centre.",
    "The jumps are numbered clockwise, and jump 1 is two up and one right. Order says in which order they are listed.",
)


def add_formula_tour(
    draft: Draft, board: Board, title: str, is_a_sideline: bool = False
) -> dict[str, tuple[Worksheet, Area]]:
    """Add the two sheets, and return the cells for each name. No formula needs the names.

    Beside a live Board, the sheet of steps is hidden, so that nobody takes it for that Board's.
    """
    if max(board.rows, board.cols) > MAX_SIDE:
        raise InputError(
            f"The {board} board is too big for formulas: the limit is {MAX_SIDE}x{MAX_SIDE}. "
            "Use a smaller --size, or name an .xlsm file."
        )
    whole = Board(board.rows, board.cols)
    seed = next((seed for seed in range(1, _SEEDS_TO_TRY) if len(steps_for(board, seed)) == len(board)), 1)
    layout = replay_layout(whole)
    if layout.numbers_in_corners:
        layout = layout._replace(points=17)  # the exits must be legible at the zoom that fits
    sheet, scale = open_sheet(draft, title, zoom_for(layout, has_panel=True))
    draw_board(draft, sheet, layout, Position.of(whole))
    cells = _add_settings(draft, sheet, layout, board, seed, scale)
    table = StepsTable("Steps", board, seed, {name: cell.absolute(title) for name, cell in cells.items()})
    _add_steps(draft, table, title)
    if is_a_sideline:
        draft.book[table.title].sheet_state = "hidden"

    steps = "The hidden sheet Steps" if is_a_sideline else "Steps"
    note = (
        f"Change a setting to change the tour. At an earlier step, red numbers are exits. {steps} explains each move."
    )
    cells |= {"Board": layout.squares, "Status": cell_at(2, 2)}
    draft.put(
        sheet,
        cells["Status"],
        _status(table, board),
        font=font(10 * scale, style.LINE, True),
        alignment=aligned("left"),
    )
    draft.put(sheet, cell_at(3, 2), note, font=font(9 * scale, style.MUTED), alignment=aligned("left", "top"))
    step_on = {step.square: number for number, step in enumerate(table.steps, 1)}
    for index, square in enumerate(whole):
        found = f'IFERROR(MATCH({table.place(square)},{table.all("place", True)},0),"")'
        entry = Formula(
            f'IF({table.at("named", index, True)}>0,"{HOLE_MARK}",{found})',
            step_on.get(square, "" if square in board else HOLE_MARK),
        )
        draft.put(sheet, cell_at(layout.top + square.row, layout.left + square.col), entry)
    _add_replay(draft, sheet, layout, table, board, cells["Step"])
    fit_to_page(sheet)
    sheet.print_area = str(Area(1, 1, draft.extras[title].last_row, cells["Step"].left))
    finish_with_a_panel(draft, sheet)
    return {name: (sheet, area) for name, area in cells.items()}


def _add_settings(
    draft: Draft, sheet: Worksheet, layout: Layout, board: Board, seed: int, scale: float
) -> dict[str, Area]:
    settings = {
        "StartSquare": None,
        "Seed": seed,
        "Rule": RULE_NAMES[0],
        "Order": VBA_ORDER,
        "Holes": holes_text(board) or None,
    }
    labels = {"StartSquare": "Start square\n(such as a1)", "Holes": "Holes\n(such as b2, c3)"}
    field = {"font": font(11 * scale, style.LINE, True), "fill": fill(style.INPUT), "border": box(style.RULE_LINE)}
    entries: list[PanelEntry] = [
        (
            labels.get(name, name),
            value,
            {
                **field,
                "protection": UNLOCKED,
                "number_format": "0" if name == "Seed" else "@",
                "alignment": aligned(wrap=True),
            },
        )
        for name, value in settings.items()
    ]
    cells = dict(
        zip(("Step", *settings), add_step_panel(draft, sheet, layout, len(layout.board), entries, scale), strict=True)
    )
    sheet.add_data_validation(
        DataValidation("list", f'"{",".join(RULE_NAMES)}"', sqref=str(cells["Rule"]), allowBlank=True)
    )
    return cells


def _add_steps(draft: Draft, table: StepsTable, tour_sheet: str) -> None:
    sheet = draft.sheet(table.title)
    set_heights(sheet, 1, 32)
    draft.put(
        sheet,
        cell_at(1, 1),
        f"Why each move on the sheet {tour_sheet} was chosen",
        font=font(16, bold=True),
        alignment=aligned("left"),
    )
    for row, line in enumerate(_EXPLANATION, 2):
        draft.put(sheet, cell_at(row, 1), line, font=font(10, style.MUTED))
    jumps = [
        Formula(f'"Jump "&MID({table.total("order")},{at},1)', f"Jump {digit}") for at, digit in enumerate(VBA_ORDER, 1)
    ]
    headings: list[Entry] = ["Step", "Square", *jumps, "Draw", "The next move"]
    for col, heading in enumerate(headings, 1):
        draft.put(sheet, cell_at(FIRST_ROW - 1, col), heading, **HEADING_LOOK)
    set_widths(sheet, 1, 58, len(VISIBLE) - 1)
    set_widths(sheet, len(VISIBLE), 340)
    set_widths(sheet, len(VISIBLE) + 1, 58, len(COLUMNS) - len(VISIBLE))
    sheet.column_dimensions[column_letters(len(VISIBLE) + 1)].hidden = True
    rows = Area(FIRST_ROW, 1, FIRST_ROW + table.rows - 1, len(COLUMNS))
    draft.stream(sheet, rows, table.entries(), f' s="{styled_cell(sheet, alignment=aligned()).style_id}"')
    first = f"C{FIRST_ROW}"
    all_eight = f"$C{FIRST_ROW}:$J{FIRST_ROW}"
    is_fewest = {f"IF(ISNUMBER({first}),{first}=MIN({all_eight}),FALSE)": DifferentialStyle(fill=fill(style.LEGAL))}
    add_conditional_formats(sheet, rows._replace(left=3, right=2 + len(JUMPS)), is_fewest)
    sheet.freeze_panes = f"A{FIRST_ROW}"
    fit_to_page(sheet, is_wide=False, is_one_page=False)
    protect(sheet)


def _status(table: StepsTable, board: Board) -> Formula:
    problem = table.total("problem", True)
    reached = table.total("reached", True)
    squares = f"MAX({table.all('counted', True)})"
    first, last = (f"INDEX({table.all('square', True)},{step})" for step in (1, reached))
    dead_end = f'"Dead end after "&{reached}&" of "&{squares}&" squares. Try another seed, start or rule."'
    complete = f'IF({_is_closed(table)},"Closed tour","Tour")&" complete, from "&{first}&" to "&{last}&"."'
    start = table.steps[0].square
    end = table.steps[-1].square
    result = (
        f"{'Closed tour' if is_jump(start, end) else 'Tour'} complete, from {board.name(start)} to {board.name(end)}."
    )
    if len(table.steps) < len(board):
        result = f"Dead end after {len(table.steps)} of {len(board)} squares. Try another seed, start or rule."
    return Formula(f'IF({problem}<>"",{problem},IF({reached}<{squares},{dead_end},{complete}))', result)


def _is_closed(table: StepsTable) -> str:
    reached = table.total("reached", True)
    across, up = (f"(INDEX({table.all(axis, True)},{reached})-{table.at(axis, 0, True)})" for axis in "xy")
    return f"ABS({across}*{up})=2"


def _add_replay(draft: Draft, sheet: Worksheet, layout: Layout, table: StepsTable, board: Board, step: Area) -> None:
    """Its cells are hidden on this sheet, because a conditional format in Google Sheets cannot look at another."""
    left = step.left + 2
    shown = cell_at(1, left).absolute()
    state = _state_at_the_step(table, board, step, shown)
    last = cell_at(len(state), left).absolute()
    line, closing, knight = _points_as_built(layout.board, board, [one.square for one in table.steps])
    gap = charts.gap_for(layout.board)
    closes = f"IF({shown}={last},IF({shown}>0,{_is_closed(table)},FALSE),FALSE)"
    paths, homes, knights = [], [], []
    for axis, name in enumerate("xy"):
        here = f"INDEX({table.all(name, True)},MAX(1,{shown}))"
        start = table.at(name, 0, True)
        paths.append(_path_along(axis, table, line, gap, shown))
        ends = zip((gap, 1 - gap), closing, strict=True)
        homes.append(
            [Formula(f"IF({closes},{here}+{share:g}*({start}-{here}),{charts.HIDDEN})", at[axis]) for share, at in ends]
        )
        knights.append([Formula(here, knight[axis])])
    columns: list[Sequence[Entry]] = [state, *paths, *homes, *knights]
    for col, column in enumerate(columns, left):
        sheet.column_dimensions[column_letters(col)].hidden = True
        for row, entry in enumerate(column, 1):
            if entry is not None:
                draft.put(sheet, cell_at(row, col), entry)
    add_path_chart(sheet, layout, sheet.title, (1, left + 1, left + 3, left + 5), (line, closing, [knight]))
    draft.extras[sheet.title].alt_texts.append("The knight's path, as a line. The sheet Steps lists every step.")
    _shade(sheet, layout, table, Area(2, left, 1 + len(JUMPS), left), shown, last)


def _state_at_the_step(table: StepsTable, board: Board, step: Area, shown: str) -> list[Formula]:
    """Return the step that is shown, a number for each legal square, and the last step if there is a whole tour."""
    reached = table.total("reached", True)
    steps = len(table.steps)
    state = [Formula(f"IF(ISNUMBER({step}),MIN(MAX(1,INT({step})),{reached}),{reached})", steps)]
    for jump in range(len(JUMPS)):  # ten times the square's place, plus its exits
        exits = f"INDEX({table.all(f'exits{jump}', True)},MAX(1,{shown}))"
        place = f"INDEX({table.all('place', True)},MAX(1,{shown}))+{table.at('offset', jump, True)}"
        state.append(Formula(f'IF({exits}="",-1,10*({place})+{exits})', -1))
    last = steps if steps == len(board) else 0
    return [*state, Formula(f"IF({reached}=MAX({table.all('counted', True)}),{reached},0)", last)]


def _points_as_built(
    whole: Board, board: Board, path: list[Square]
) -> tuple[charts.Points, Sequence[charts.Point], charts.Point]:
    """Return those of the line, of the closing move and of the knight."""
    nowhere = ((charts.HIDDEN, charts.HIDDEN),) * 2
    way = 1 if charts.gap_for(whole) else -1  # as in `moves_of`, an unbroken line is drawn backwards
    moves = [charts.move_between(whole, *move)[::way] for move in pairwise(path)]
    moves += [nowhere] * (len(whole) - len(path))
    is_closed = len(path) == len(board) and is_jump(path[0], path[-1])
    closing = charts.move_between(whole, path[-1], path[0]) if is_closed else nowhere
    return [point for ends in moves for point in (*ends, None)], closing, charts.centre_of(board, path[-1])


def _path_along(axis: int, table: StepsTable, line: charts.Points, gap: float, shown: str) -> list[Entry]:
    shares = (gap, 1 - gap) if gap else (1, 0)
    path: list[Entry] = []
    for index, point in enumerate(line):
        move, end = divmod(index, 3)
        one, other = (table.at("xy"[axis], move + later, True) for later in (0, 1))
        between = f"{one}+{shares[end % 2]:g}*({other}-{one})"
        path.append(point and Formula(f"IF({shown}>{move + 1},{between},{charts.HIDDEN})", point[axis]))
    return path


def _shade(sheet: Worksheet, layout: Layout, table: StepsTable, exits: Area, shown: str, last: str) -> None:
    """The Board keeps its plain numbers. A number format puts the exits in their place."""
    square = cell_at(layout.top, layout.left)
    first = Square(0, 0)
    corner = cell_at(layout.top - 1, layout.left - 1).absolute()
    stride = table.place(Square(1, 0)) - table.place(first)
    place = f"{table.place(first) - stride - 1}+{stride}*(ROW()-ROW({corner}))+COLUMN()-COLUMN({corner})"
    hole = DifferentialStyle(fill=HOLE_FILL, numFmt=NumberFormat(200, ";;;"))
    looks = {f'{square}="{HOLE_MARK}"': hole}
    for count in range(len(JUMPS)):
        as_exits = NumberFormat(201 + count, ";".join([f'"{count}"'] * 4))
        look = DifferentialStyle(Font(color="FF" + style.HINT.colour), as_exits, fill(style.PAPER))
        looks[f"COUNTIF({exits.absolute()},10*({place})+{count})>0"] = look
    looks[f"AND({square}={shown},{shown}={last})"] = DifferentialStyle(fill=fill(style.END), numFmt=AS_THE_KNIGHT)
    looks[f"AND({square}=1,{shown}>1)"] = DifferentialStyle(fill=fill(style.START))
    add_conditional_formats(sheet, layout.squares, looks)
    hide_later_numbers(sheet, layout, shown, len(layout.board) + 1)
