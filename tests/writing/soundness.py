"""Checks of a saved workbook's XML."""

import re
import zipfile
from itertools import chain
from xml.etree import ElementTree

from openpyxl.formula import Tokenizer
from openpyxl.utils import coordinate_to_tuple, range_boundaries


def assert_sound(path):
    """What Excel would ask to repair, and the validator lets pass."""
    with zipfile.ZipFile(path) as archive:
        assert len(archive.namelist()) == len(set(archive.namelist()))
        trees = {name: ElementTree.fromstring(archive.read(name)) for name in archive.namelist() if name.endswith("ml")}
    formats, looks = (len(trees["xl/styles.xml"].findall(f"{{*}}{tag}/*")) for tag in ("dxfs", "cellXfs"))
    for name in trees["xl/workbook.xml"].findall(".//{*}definedName"):
        assert re.fullmatch(r"[A-Za-z_][\w.]*", name.get("name"))
        assert not re.fullmatch(r"[A-Za-z]{1,3}\d+|[RC]", name.get("name"))
    for sheet in (tree for name, tree in trees.items() if name.startswith("xl/worksheets/")):
        places = []
        for row in sheet.iterfind("{*}sheetData/{*}row"):
            place = (int(row.get("r")), 0)
            places.append(place)
            assert float(row.get("ht", 0)) <= 409
            for cell in row:
                place = coordinate_to_tuple(cell.get("r")) if cell.get("r") else (place[0], place[1] + 1)
                places.append(place)
                assert int(cell.get("s", 0)) < looks
                assert (
                    not len(cell) or not cell[0].tag.endswith("}f") or cell.findtext("{*}v") or cell.get("t") == "str"
                )
        assert places == sorted(set(places))
        assert max((col for _, col in places), default=0) <= 16384
        columns = [
            col for span in sheet.iterfind("{*}cols/*") for col in range(int(span.get("min")), int(span.get("max")) + 1)
        ]
        assert columns == sorted(set(columns))
        assert all(float(span.get("width", 0)) <= 255 for span in sheet.iterfind("{*}cols/*"))
        assert all(int(rule.get("dxfId", -1)) < formats for rule in sheet.findall("{*}conditionalFormatting/{*}cfRule"))
        for formula in chain(*(sheet.iter(sheet.tag.replace("worksheet", tag)) for tag in ("f", "formula"))):
            kinds = [token.subtype for token in Tokenizer("=" + formula.text).items]
            assert kinds.count("OPEN") == kinds.count("CLOSE")
        merged = [
            (row, col)
            for left, top, right, bottom in (
                range_boundaries(item.get("ref")) for item in sheet.findall("{*}mergeCells/*")
            )
            for row in range(top, bottom + 1)
            for col in range(left, right + 1)
        ]
        assert len(merged) == len(set(merged))
    for drawing in (tree for name, tree in trees.items() if name.startswith("xl/drawings/drawing")):
        assert all(len(shape.get("descr")) > 20 for shape in drawing.findall(".//{*}cNvPr"))
