"""Our readers of cells are held to python-calamine, over the ways in which a workbook may be written."""

import zipfile
from itertools import product
from pathlib import Path

import openpyxl
import pytest
from openpyxl.chart import BarChart
from openpyxl.workbook.defined_name import DefinedName
from python_calamine import CalamineWorkbook

from xl_knight.addresses import Area
from xl_knight.reading.workbook import open_workbook

TOUR = [[1, 4, 7, 10], [12, 9, 2, 5], [3, 6, 11, 8]]
IS_THE_TOUR = "is an open tour of the 3x4 board from a3 to a2.\n"
SCHEMAS = "http://schemas.openxmlformats.org"
MAIN, OFFICE = f"{SCHEMAS}/spreadsheetml/2006/main", f"{SCHEMAS}/officeDocument/2006/relationships"
NUMBER = '<c r="{at}"><v>{n}</v></c>'

XLSX = {
    "numbers": {},
    "typed numbers": {"cell": '<c r="{at}" t="n" s="0"><v>{n}.0</v></c>'},
    "exponents": {"cell": '<c r="{at}"><v>{n}0E-1</v></c>'},
    "shared text": {"cell": '<c r="{at}" t="s"><v>{index}</v></c>'},
    "shared runs": {"cell": '<c r="{at}" t="s"><v>{index}</v></c>', "string": "<r><t>0</t></r><r><t>{n}</t></r>"},
    "phonetic guide": {
        "cell": '<c r="{at}" t="s"><v>{index}</v></c>',
        "string": '<t>{n}</t><rPh sb="0" eb="1"><t>7</t></rPh>',
    },
    "inline text": {"cell": '<c r="{at}" t="inlineStr"><is><t xml:space="preserve"> {n} </t></is></c>'},
    "inline text with a value": {"cell": '<c r="{at}" t="inlineStr"><v>{n}</v><is><t>{n}</t></is></c>'},
    "indented runs": {"cell": '<c r="{at}" t="inlineStr">\n <is>\n <r><t>0</t></r>\n <r><t>{n}</t></r>\n </is>\n</c>'},
    "escaped return": {"cell": '<c r="{at}" t="inlineStr"><is><t>{n}_x000D_</t></is></c>'},
    "character data": {"cell": '<c r="{at}" t="inlineStr"><is><t><![CDATA[{n}]]></t></is></c>'},
    "formulas": {"cell": '<c r="{at}"><f>{n}+0</f><v>{n}</v></c>'},
    "formulas of text": {"cell": '<c r="{at}" t="str"><f>"{n}"</f><v>{n}</v></c>'},
    "cells with no address": {"cell": "<c><v>{n}</v></c>"},
    "rows with no number": {"row": "<row>"},
    "neither": {"cell": "<c><v>{n}</v></c>", "row": "<row>"},
    "hidden rows with spans": {"row": '<row r="{row}" spans="2:5" hidden="1">'},
    "prefixed elements": {"prefix": "x:"},
    "no shared strings": {"string": None},
    "absolute target": {"target": "/xl/worksheets/sheet1.xml"},
    "another name": {"target": "worksheets/data.xml", "part": "xl/worksheets/data.xml"},
    "another case": {"part": "xl/worksheets/Sheet1.xml"},
    "backslashes": {"part": "xl\\worksheets\\sheet1.xml"},
}
ODS = {
    "numbers": 'office:value-type="float" office:value="{n}"><text:p>rounded</text:p>',
    "text": 'office:value-type="string"><text:p>{n}</text:p>',
    "spans": 'office:value-type="string"><text:p><text:s/>0<text:span>{n}</text:span></text:p>',
    "hidden text": 'office:value-type="string" office:string-value="{n}"><text:p/>',
    "formulas": 'table:formula="of:={n}" office:value-type="float" office:value="{n}">',
    "comments": 'office:value-type="string"><office:annotation><text:p>7</text:p></office:annotation>'
    "<text:p>{n}</text:p>",
}


def zipped(path, parts):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return path


def relationships(*targets):
    items = (f'<Relationship Id="{kind}" Type="{OFFICE}/{kind}" Target="{target}"/>' for kind, target in targets)
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{"".join(items)}</Relationships>'


def xlsx(path, cell=NUMBER, row='<row r="{row}">', string="<t>{n}</t>", prefix="", **names):
    rows = "".join(
        row.format(row=at)
        + "".join(cell.format(at=f"{letter}{at}", n=n, index=n - 1) for letter, n in zip("BCDE", line, strict=True))
        + "</row>"
        for at, line in enumerate(TOUR, 3)
    )
    sheet = f'<worksheet xmlns="{MAIN}"><sheetData>{rows}</sheetData></worksheet>'
    if prefix:
        sheet = sheet.replace("<", "<x:").replace("<x:/", "</x:").replace("xmlns", "xmlns:x")
    sheets = '<sheets><sheet name="S" sheetId="1" r:id="worksheet"/></sheets>'
    parts = {
        "_rels/.rels": relationships(("officeDocument", "xl/workbook.xml")),
        "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{OFFICE}">{sheets}</workbook>',
        "xl/_rels/workbook.xml.rels": relationships(
            ("worksheet", names.get("target", "worksheets/sheet1.xml")), ("sharedStrings", "sharedStrings.xml")
        ),
        names.get("part", "xl/worksheets/sheet1.xml"): sheet,
    }
    if string:
        strings = "".join(f"<si>{string.format(n=n)}</si>" for n in range(1, 13))
        parts["xl/sharedStrings.xml"] = f'<sst xmlns="{MAIN}">{strings}</sst>'
    return zipped(path, parts)


def ods(path, cell):
    gap = '<table:table-cell table:number-columns-repeated="2"/>'
    rows = '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>' + "".join(
        f"<table:table-row>{gap}{''.join(f'<table:table-cell {cell}</table:table-cell>'.format(n=n) for n in line)}"
        "</table:table-row>"
        for line in TOUR
    )
    body = f'<office:spreadsheet><table:table table:name="S">{rows}</table:table></office:spreadsheet>'
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f"<office:document-content><office:body>{body}</office:body></office:document-content>",
    }
    return zipped(path, parts)


@pytest.mark.parametrize(("write", "form"), [*((xlsx, form) for form in XLSX), *((ods, form) for form in ODS)])
def test_each_cell_is_where_calamine_finds_it(tmp_path, write, form):
    path = xlsx(tmp_path / "it.xlsx", **XLSX[form]) if write is xlsx else ods(tmp_path / "it.ods", ODS[form])
    theirs = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python(skip_empty_area=False)
    assert [[int(value) for value in row if value] for row in theirs[-3:]] == TOUR
    with path.open("rb") as stream, open_workbook(stream) as workbook:
        ours = workbook.cells("S").in_area(Area(1, 1, len(theirs), len(theirs[0])))
    assert ours.values.tolist() == [[int(value or -1) for value in row] for row in theirs]


def test_a_part_may_have_a_name_that_its_target_must_escape(cli):
    xlsx("it.xlsx", target="../xl/my%20sheet.xml", part="xl/my sheet.xml")
    assert cli("check it.xlsx")[1].endswith(IS_THE_TOUR)


def test_a_shape_on_a_cell_is_not_its_text(cli):
    ods("it.ods", ODS["text"] + "<draw:custom-shape><text:p>See here</text:p></draw:custom-shape>")
    assert cli("check it.ods")[1].endswith(IS_THE_TOUR)


def test_an_ods_formula_with_no_result_is_named(cli):
    ods("it.ods", 'table:formula="of:={n}">')
    assert "cell C3 is a formula with no stored result" in cli("check it.ods")[2]


def test_an_xlsb_is_named_as_such(cli):
    zipped("it.xlsb", {"_rels/.rels": relationships(("officeDocument", "xl/workbook.bin")), "xl/workbook.bin": "\x83"})
    assert "it is a binary workbook (.xlsb)" in cli("check it.xlsb")[2]


def test_an_ods_tells_which_sheet_is_showing_and_which_is_hidden(cli, in_calc, tmp_path):
    book = openpyxl.Workbook()
    for title, rows in (("Ann", TOUR[::-1]), ("Old", map(sorted, TOUR)), ("Bob", TOUR)):
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book["Old"].sheet_state, book.active = "hidden", book["Bob"]
    book.save("it.xlsx")
    in_calc(tmp_path / "it.xlsx").save(tmp_path / "it.ods")
    for name in map(Path, ("it.xlsx", "it.ods")):
        assert [line.split()[2] for line in cli("check", name)[1].splitlines()] == ["Ann", "Bob"]
        assert cli("show", "--moves", "--from", name)[1].startswith("a3 c2")


def spreadsheet(*tables, styles="", names=""):
    body = f"<office:automatic-styles>{styles}</office:automatic-styles>{''.join(tables)}{names}"
    zipped("it.ods", {"content.xml": f"<office:document-content>{body}</office:document-content>"})


def table(name, cell=ODS["numbers"], style="", before="", rows=TOUR):
    lines = ("".join(f"<table:table-cell {cell.format(n=n)}</table:table-cell>" for n in row) for row in rows)
    cells = "".join(f"<table:table-row>{line}</table:table-row>" for line in lines)
    return f'<table:table table:name="{name}" table:style-name="{style}">{before}{cells}</table:table>'


def test_an_ods_is_read_without_its_hidden_sheets_and_columns(cli):
    hidden = '<style:style style:name="gone"><style:table-properties table:display="false"/></style:style>'
    columns = '<table:table-column table:number-columns-repeated="4"/><table:table-column table:visibility="collapse"/>'
    shown = table("Shown", before=columns, rows=[[*row, 99] for row in TOUR])
    spreadsheet(table("Hidden", style="gone", rows=TOUR[::-1]), shown, styles=hidden)
    assert cli("check it.ods")[:2] == (0, f"it.ods {IS_THE_TOUR}")


def test_an_ods_is_read_by_its_name_board_and_a_date_is_its_number(cli):
    name = '<table:named-range table:name="Board" table:cell-range-address="$Two.$A$1:.$D$3"/>'
    dates = 'office:value-type="date" office:date-value="1900-01-{n:02}">'
    spreadsheet(table("One", rows=TOUR[::-1]), table("Two", dates, rows=[[3, 6], [4, 5]]), names=name)
    with open("it.ods", "rb") as stream, open_workbook(stream) as book:
        assert book.names == [("Board", None, "Two!$A$1:$D$3")]
        assert book.cells("Two").in_area(Area(1, 1, 2, 2)).values.tolist() == [[4, 7], [5, 6]]


@pytest.mark.parametrize(
    ("cell", "words"),
    [('<c r="{at}" t="b"><v>1</v></c>', "holds 'TRUE'"), ('<c r="XFE1"><v>{n}</v></c>', "it is damaged")],
)
def test_a_truth_value_is_no_step_and_a_cell_off_the_sheet_is_damage(cli, cell, words):
    xlsx("it.xlsx", cell)
    assert words in cli("check it.xlsx --range B2:E4")[2]


@pytest.mark.parametrize(
    ("numbers", "words"),
    [
        ("[[1, 4, 7, 10], [12, 9, 2, 5]]", "do not have the size"),
        ("[[1, 4, 7, 10], [12, 9, 2], [3, 6, 11, 8]]", "do not have the size"),
        ("[1, 2, 3]", "do not have the size"),
        ("3", "do not have the size"),
        ('[[1, 4, 7, 10], [12, 9, "two", 5], [3, 6, 11, 8]]', "row 2, entry 3 holds 'two'"),
    ],
)
def test_a_json_with_bad_numbers_is_refused_with_the_cause(cli, numbers, words):
    facts = '"format": "xl-knight tour", "version": 1, "rows": 3, "cols": 4'
    Path("it.json").write_text(f'{{{facts}, "numbers": {numbers}}}')
    assert words in cli("check it.json")[2]


def test_an_ods_gives_the_board_of_the_sheet_that_was_showing(cli):
    items = '<item name="ZoomValue">100</item><item name="ActiveTable">Two</item>'
    content = f"<office:document-content>{table('One', rows=TOUR[::-1])}{table('Two')}</office:document-content>"
    zipped("it.ods", {"content.xml": content, "settings.xml": f"<settings>{items}</settings>"})
    assert cli("show --moves --from it.ods")[1].startswith("a3 c2")


@pytest.mark.parametrize("text", ["<text:p>1</text:p><text:p>2</text:p>", "<text:p>1<text:s/>2</text:p>"])
def test_two_numbers_in_an_ods_cell_are_not_joined(cli, text):
    spreadsheet(table("S", f'office:value-type="string">{text}'))
    assert "holds '1 2'" in cli("check it.ods --range A1:D3")[2]


@pytest.mark.parametrize(
    "rows",
    [
        '<table:table-row><table:table-cell table:number-columns-repeated="16384"/>{}</table:table-row>',
        '<table:table-row table:number-rows-repeated="1048576"/><table:table-row>{}</table:table-row>',
    ],
)
def test_an_ods_cell_off_the_sheet_is_damage(cli, rows):
    spreadsheet(table("S", before=rows.format(f"<table:table-cell {ODS['text']}</table:table-cell>"), rows=[]))
    assert "it is damaged" in cli("check it.ods")[2]


def with_sheets(showing=0, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.active = showing
    return book


def name_board(sheet, cells="$A$1:$D$3"):
    sheet.defined_names["Board"] = DefinedName("Board", attr_text=f"{sheet.title}!{cells}")


@pytest.mark.parametrize(("showing", "start"), [(0, "a1"), (1, "a3")])
def test_boards_with_no_name_go_by_their_sheets(cli, showing, start):
    with_sheets(showing, Ann=TOUR[::-1], Bob=TOUR).save("it.xlsx")
    assert [line.split()[2] for line in cli("check it.xlsx")[1].splitlines()] == ["Ann", "Bob"]
    assert cli("show --moves --from it.xlsx")[1].startswith(start)


def test_named_boards_come_in_the_order_of_their_sheets_and_a_refusal_names_its_sheet(cli):
    book = with_sheets(2, Ann=TOUR, Bob=[["what"]], Cy=TOUR[::-1])
    for sheet in book:
        name_board(sheet)
    book.save("it.xlsx")
    *tours, refusal = cli("check it.xlsx")[1].splitlines()
    assert [line.split()[2] for line in tours] == ["Ann", "Cy"]
    assert "on sheet Bob, cell A1 holds 'what'" in refusal
    del book["Ann"], book["Cy"]
    book.active = 0
    book.save("it.xlsx")
    assert "it.xlsx: cell A1 holds 'what'" in cli("check it.xlsx")[2]


def test_a_named_board_is_all_that_is_read(cli):
    book = with_sheets(Ann=TOUR, Bob=[["", *"abcd"], *([3 - n, *row] for n, row in enumerate(TOUR)), ["", *"abcd"]])
    name_board(book["Ann"])
    book.save("it.xlsx")
    assert cli("check it.xlsx")[1] == f"it.xlsx {IS_THE_TOUR}"


@pytest.mark.parametrize("cells", ["$A$1:$D$1048577", "$XFC$1:$XFF$3"])
def test_a_name_that_runs_off_the_sheet_is_no_board(cli, cells):
    book = with_sheets(S=TOUR)
    name_board(book["S"], cells)
    book.save("it.xlsx")
    assert "not a block of cells" in cli("check it.xlsx")[2]


@pytest.mark.parametrize(("is_hidden", "status"), [(True, 0), (False, 2)])
def test_only_a_hidden_column_at_the_right_is_left_out(cli, is_hidden, status):
    book = with_sheets(S=[[*row, 99] for row in TOUR])
    book["S"].column_dimensions["E"].hidden = is_hidden
    book["S"].column_dimensions["E"].width = 20
    book.save("it.xlsx")
    assert (cli("check it.xlsx")[1] == f"it.xlsx {IS_THE_TOUR}", cli("check it.xlsx --size 3x4")[0]) == (
        is_hidden,
        status,
    )


def test_a_chart_sheet_is_passed_over(cli):
    book = with_sheets(S=TOUR)
    book.create_chartsheet("Chart").add_chart(BarChart())
    book.save("it.xlsx")
    assert cli("check it.xlsx")[1].endswith(IS_THE_TOUR)


def test_a_sheet_that_is_cut_short_is_damage(cli):
    with zipfile.ZipFile(xlsx("whole.xlsx")) as whole:
        zipped("it.xlsx", {name: whole.read(name).removesuffix(b"</worksheet>") for name in whole.namelist()})
    assert "it is damaged, cut short" in cli("check it.xlsx")[2]


def test_an_archive_with_one_encrypted_part_says_so(cli):
    data = bytearray(Path(xlsx("it.xlsx")).read_bytes())
    data[data.rindex(b"PK\1\2") + 8] |= 1  # the flag in the last entry of the central directory
    Path("it.xlsx").write_bytes(data)
    assert "it is encrypted" in cli("check it.xlsx")[2]


def test_a_workbooks_text_has_a_limit(cli, monkeypatch):
    monkeypatch.setattr("xl_knight.reading.cells._MAX_SMALL_PART", 100)
    assert "its text is over" in cli("check", xlsx("it.xlsx"))[2]


def test_boards_in_far_corners_of_a_sheet_are_both_read(cli):
    book = with_sheets(S=TOUR)
    for row, col in product(range(3), range(4)):
        book["S"].cell(5000 + row, 16_000 + col, TOUR[2 - row][col])
    book.save("it.xlsx")
    status, output, _ = cli("check it.xlsx")
    assert (status, "from a3 to a2" in output, "from a1 to a2" in output) == (0, True, True)
