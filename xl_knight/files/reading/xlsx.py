"""Collects the cells and the names of an .xlsx or .xlsm workbook."""

import posixpath
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.parsers import expat

from xl_knight.addresses import MAX_COLS, MAX_ROWS
from xl_knight.errors import InputError
from xl_knight.files.reading.cells import NO_RESULT, Cells, DefinedName, refuse_doctype, stream_part
from xl_knight.tours.board import column_index

_MAX_SMALL_PART = 100_000_000  # for the parts that are read whole


class XlsxWorkbook:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._read: dict[str, Cells] = {}
        main = next(target for _, kind, target in self._relationships("") if kind == "officeDocument")
        related = list(self._relationships(main))
        root = self._tree(main)
        sheets = root.findall("{*}sheets/{*}sheet")
        all_titles = [sheet.attrib["name"] for sheet in sheets]

        part_with_id = {key: target for key, kind, target in related if kind == "worksheet"}
        self._parts = {
            sheet.attrib["name"]: part_with_id[value]
            for sheet in sheets
            for key, value in sheet.items()
            if key.endswith("}id") and value in part_with_id
        }
        self.titles = list(self._parts)
        visible = [sheet.attrib["name"] for sheet in sheets if sheet.get("state", "visible") == "visible"]
        self.visible_titles = [title for title in visible if title in self._parts]
        view = root.find(".//{*}workbookView")
        self.showing = dict(enumerate(all_titles)).get(0 if view is None else int(view.get("activeTab", 0)))
        self.names: list[DefinedName] = []
        for name in root.iterfind(".//{*}definedName"):
            scope = name.get("localSheetId")
            self.names.append(DefinedName(name.attrib["name"], scope and all_titles[int(scope)], name.text or ""))
        self._strings = [
            "".join(text.text or "" for path in ("{*}t", "{*}r/{*}t") for text in item.iterfind(path))
            for _, kind, target in related
            if kind == "sharedStrings"
            for item in self._tree(target)
        ]

    def cells(self, title: str) -> Cells:
        if title not in self._read:
            reader = _SheetReader(self._strings)
            parser = expat.ParserCreate()
            parser.StartElementHandler, parser.CharacterDataHandler = reader.open, reader.read
            stream_part(self._archive, self._parts[title], parser, reader.cells.keep_to_limits)
            reader.close_cell()
            self._read[title] = reader.cells
        return self._read[title]

    def _tree(self, part: str) -> ElementTree.Element:
        if self._archive.getinfo(part).file_size > _MAX_SMALL_PART:
            raise InputError(
                f"its text unpacks to more than {_MAX_SMALL_PART // 10**6} MB. Save the board alone in a new file."
            )
        data = self._archive.read(part)
        if b"<!DOCTYPE" in data:
            refuse_doctype()
        return ElementTree.fromstring(data)

    def _relationships(self, part: str) -> Iterator[tuple[str, str, str]]:
        """Yield the id, the kind and the target of each."""
        folder, name = posixpath.split(part)
        for item in self._tree(posixpath.join(folder, "_rels", name + ".rels")):
            target = posixpath.normpath(posixpath.join("/", folder, item.attrib["Target"])).lstrip("/")
            yield item.attrib["Id"], item.attrib["Type"].rsplit("/", 1)[-1], target


class _SheetReader:
    """Takes expat's events. A cell is closed by the next one, which saves an event for every element."""

    def __init__(self, strings: list[str]) -> None:
        self.cells, self.strings = Cells(), strings
        self.row = self.col = -1
        self.kind: str | None = None  # None between cells
        self.text, self.is_value, self.is_formula, self.is_phonetic = "", False, False, False
        self.columns: dict[str, int] = {}

    def open(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "v":
            self.is_value = True
        elif tag == "c":
            self.close_cell()
            self.kind = attributes.get("t", "n")
            if letters := attributes.get("r", "").rstrip("0123456789"):
                if letters not in self.columns:
                    self.columns[letters] = column_index(letters[:4])
                self.col = self.columns[letters]
            else:
                self.col += 1
        elif ":" in tag:  # the same elements, where a writer gives them a prefix
            self.open(tag.rpartition(":")[2], attributes)
        elif tag == "row":
            self.close_cell()
            self.row, self.col = int(attributes.get("r", self.row + 2)) - 1, -1
            if not 0 <= self.row < MAX_ROWS:
                raise ValueError("row outside the sheet")
        else:
            self.is_formula |= tag == "f"
            self.is_phonetic |= tag == "rPh"
            self.is_value = tag == "t" and not self.is_phonetic
            if tag == "extLst":
                self.close_cell()

    def read(self, text: str) -> None:
        if self.is_value:
            self.text += text

    def close_cell(self) -> None:
        kind, text, cells = self.kind, self.text, self.cells
        if kind is not None and not 0 <= self.col < MAX_COLS:
            raise ValueError("column outside the sheet")
        if kind == "n" and text.isdigit() and len(text) < 10:
            cells.rows.append(self.row)
            cells.cols.append(self.col)
            cells.values.append(int(text))
        elif kind is None or not text.strip():
            if kind not in (None, "str") and self.is_formula:
                cells.add(self.row, self.col, NO_RESULT)
        elif kind == "n":
            cells.add_stored_number(self.row, self.col, text.strip())
        elif kind == "b":
            cells.add(self.row, self.col, "TRUE" if int(text) else "FALSE")
        else:
            cells.add(self.row, self.col, self.strings[int(text)] if kind == "s" else text)
        self.kind, self.text, self.is_value, self.is_formula, self.is_phonetic = None, "", False, False, False
