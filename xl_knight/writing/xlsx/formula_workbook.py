"""The tour that works by formulas alone: a replay with settings, and the sheet of steps that finds the path."""

from openpyxl.styles import Font
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.styles.numbers import NumberFormat

from xl_knight import style
from xl_knight.addresses import Area, cell_at
from xl_knight.errors import InputError
from xl_knight.tours.board import JUMPS, Board, Square, is_dark, is_jump
from xl_knight.tours.cells.marks import HOLE_MARK
from xl_knight.tours.rules.walk import VBA_ORDER
from xl_knight.writing.xlsx.board import HOLE_STYLE
from xl_knight.writing.xlsx.draft import UNLOCKED, Draft, Formula, Value, aligned, box, fill, font, highlight
from xl_knight.writing.xlsx.replay import ReplayScreen
from xl_knight.writing.xlsx.replay_table import ReplaySource, ReplayTable
from xl_knight.writing.xlsx.steps_sheet import RULE_NAMES, StepsTable, examples_for, holes_text, steps_for
from xl_knight.writing.xlsx.table import HelperTable, first_case, joined

MAX_SIDE = 20
_SEEDS_TO_TRY = 30


def add_formula_tour(draft: Draft, board: Board, title: str, is_a_sideline: bool = False) -> None:
    """Add the tour's sheet and the sheet of steps.

    Beside a live Board, no cell gets a name and the steps are hidden, so that nobody takes them for that Board's.
    """
    if max(board.rows, board.cols) > MAX_SIDE:
        raise InputError(
            f"The {board} board is too big for formulas: the limit is {MAX_SIDE}x{MAX_SIDE}. "
            "Use a smaller --size, or name an .xlsm file."
        )
    whole = Board(board.rows, board.cols)
    seed = next((seed for seed in range(1, _SEEDS_TO_TRY) if len(steps_for(board, seed)) == len(board)), 1)
    examples = examples_for(board, seed)
    settings: dict[str, tuple[str, Value]] = {
        "StartSquare": (f"Start square, such as {examples.start}", None),
        "Seed": ("Seed", seed),
        "Rule": ("Rule", RULE_NAMES[0]),
        "Order": ("Order", VBA_ORDER),
        "Holes": (f"Holes, such as {examples.holes}", holes_text(board) or None),
    }
    screen = ReplayScreen(draft.add_sheet(title), board, whole, [label for label, _ in settings.values()])
    cells = {name: _add_setting(screen, name, *entry) for name, entry in settings.items()}
    table = StepsTable("Steps", board, seed, {name: cell.absolute(title) for name, cell in cells.items()}, examples)
    table.write(draft.add_sheet(table.title, is_hidden=is_a_sideline), title)
    _put_numbers(screen, table, board)
    _show_exits(screen, table)

    steps = "The hidden sheet Steps" if is_a_sideline else "The sheet Steps"
    note = f"Change a setting for another tour. At an earlier step, red numbers are exits. {steps} explains each move."
    squares = f"MAX({table.all('counted', True)})"
    path = [step.square for step in table.steps]
    source = ReplaySource(
        board, path, table.all("step", True), table.all("square", True), table.total("reached", True), squares
    )
    replay = screen.animate(source, note)
    replay.write(draft)
    looks = {"font": font(10, style.LINE, True), "alignment": aligned("left", wrap=True)}
    screen.put(screen.heading._replace(right=screen.right), _status(table, source, replay), **looks)
    cells |= {"Step": screen.step, "Board": screen.numbers.squares, "Status": screen.heading}
    if not is_a_sideline:
        for name, area in cells.items():
            screen.sheet.define_name(name, area)


def _add_setting(screen: ReplayScreen, name: str, label: str, value: Value) -> Area:
    area = screen.panel[label]
    field = {"font": font(10, style.LINE, True), "fill": fill(style.INPUT), "border": box(style.RULE_LINE)}
    screen.put(area, value, protection=UNLOCKED, number_format="0" if name == "Seed" else "@", **field)
    cell = cell_at(area.top, area.left)
    if name == "Rule":
        screen.sheet.add_drop_down(cell, RULE_NAMES)
    return cell


def _put_numbers(screen: ReplayScreen, table: StepsTable, board: Board) -> None:
    layout = screen.numbers
    step_on = {step.square: number for number, step in enumerate(table.steps, 1)}
    for index, square in enumerate(layout.board):
        found = f'IFERROR(MATCH({table.place(square)},{table.all("place", True)},0),"")'
        entry = Formula(
            f'IF({table.at("named", index, True)}>0,"{HOLE_MARK}",{found})',
            step_on.get(square, "" if square in board else HOLE_MARK),
        )
        screen.sheet.put(cell_at(layout.top + square.row, layout.left + square.col), entry)


def _status(table: StepsTable, source: ReplaySource, replay: ReplayTable) -> Formula:
    board, path, _, _, reached, squares = source
    problem = table.total("problem", True)
    surplus = f"SUM({table.all('colour', True)})"  # of dark squares
    starts_on = f"INDEX({table.all('colour', True)},{table.total('first', True)})"
    built_surplus = sum(1 if is_dark(board, square) else -1 for square in board)
    dead_end = ("Dead end after ", Formula(reached, len(path)), " of ", Formula(squares, len(board)), " squares. ")
    ends = (" complete, from ", replay.name_of("start"), " to ", replay.name_of("end"), ".")
    more = Formula(f'IF({surplus}>0,"dark","light")', "dark" if built_surplus > 0 else "light")
    holes = joined("No tour: each move changes colour, but the holes leave too many ", more, " squares. Change Holes.")
    start = joined("No tour from there: each move changes colour, so start on a ", more, " square.")
    cases = [
        (f'{problem}<>""', False, Formula(problem, "")),
        (f"ABS({surplus})>1", abs(built_surplus) > 1, holes),
        (f'AND({surplus}*{starts_on}<0,{table.total("start", True)}<>"")', False, start),
        (f"{reached}<{squares}", len(path) < len(board), joined(*dead_end, "Try another seed, start or rule.")),
        (replay.is_closed, is_jump(path[0], path[-1]), joined("Closed tour", *ends)),
    ]
    return first_case(cases, joined("Tour", *ends))


def _show_exits(screen: ReplayScreen, table: StepsTable) -> None:
    """Show the exits by a number format, so that the Board keeps its plain numbers.

    The cells for that are hidden on this sheet, because a conditional format in Google Sheets cannot look at another.
    """
    step = f"MAX(1,{screen.shown})"
    codes = []  # for each legal square, ten times its place plus its exits
    for jump in range(len(JUMPS)):
        exits = f"INDEX({table.all(f'exits{jump}', True)},{step})"
        place = f"INDEX({table.all('place', True)},{step})+{table.at('offset', jump, True)}"
        codes.append(Formula(f'IF({exits}="",-1,10*({place})+{exits})', -1))
    legal = HelperTable(screen.sheet.title, ["code"], left=screen.right + 2)
    legal.put_hidden(screen.sheet, {"code": codes})

    layout = screen.numbers
    square = cell_at(layout.top, layout.left)
    corner = cell_at(layout.top - 1, layout.left - 1).absolute()
    first = table.place(Square(0, 0))
    stride = table.place(Square(1, 0)) - first
    place = f"{first - stride - 1}+{stride}*(ROW()-ROW({corner}))+COLUMN()-COLUMN({corner})"
    looks = {f'{square}="{HOLE_MARK}"': HOLE_STYLE}
    for count in range(len(JUMPS)):
        as_exits = NumberFormat(201 + count, ";".join([f'"{count}"'] * 4))
        look = DifferentialStyle(Font(color="FF" + style.HINT.colour), as_exits, fill(style.PAPER))
        looks[f"COUNTIF({legal.area('code', len(JUMPS)).absolute()},10*({place})+{count})>0"] = look
    looks[f"AND({square}=1,{screen.shown}>1)"] = highlight(style.START)
    screen.sheet.add_conditional_formats(layout.squares, looks)
