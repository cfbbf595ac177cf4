"""Saves a draft. openpyxl writes the workbook into memory, and what it cannot write is then added to its parts.

That is: formula results, form controls, text boxes, macros and the ribbon, alt texts, streamed cells, and our stamp.
"""

import io
import zipfile
from typing import Any, BinaryIO
from xml.etree.ElementTree import Element, SubElement, fromstring

from openpyxl.drawing.spreadsheet_drawing import SpreadsheetDrawing
from openpyxl.packaging.relationship import get_rels_path
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.writer.excel import ExcelWriter

from xl_knight.writing import seal
from xl_knight.writing.xlsx.controls import vml
from xl_knight.writing.xlsx.draft import Draft, Sheet, stored
from xl_knight.writing.xlsx.streaming import write_with_block, xml_of

_MICROSOFT = "http://schemas.microsoft.com/office/2006/relationships"
_FONT_ORDER = ("b", "i", "strike", "u", "vertAlign", "sz", "color", "name", "family", "charset", "scheme")
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
CONTENT_TYPES = "[Content_Types].xml"
_NO_RELATIONSHIPS = b'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>'


class Parts:
    """The parts of the zip. Each is parsed on first use, with its namespace off the tags, so `find("row")` works."""

    def __init__(self, saved: io.BytesIO) -> None:
        with zipfile.ZipFile(saved) as archive:
            self._data = {name: archive.read(name) for name in archive.namelist()}
        self._trees: dict[str, Element] = {}

    def names(self) -> list[str]:
        """Return the parts' names, with the content types first, where other programs look for them."""
        return sorted(self._data, key=lambda name: name != CONTENT_TYPES)

    def tree(self, name: str) -> Element:
        if name not in self._trees:
            root = fromstring(self._data[name])
            namespace = root.tag[1:].partition("}")[0]
            for element in root.iter():
                element.tag = element.tag.removeprefix(f"{{{namespace}}}")
            root.set("xmlns", namespace)
            self._trees[name] = root
        return self._trees[name]

    def read(self, name: str) -> bytes:
        return xml_of(self._trees[name]) if name in self._trees else self._data[name]

    def add(self, name: str, data: bytes, content_type: str | None = None) -> None:
        self._data[name] = data
        if content_type:
            self.declare(name, content_type)

    def declare(self, name: str, content_type: str) -> None:
        types = self.tree(CONTENT_TYPES)
        entry = types.find(f"Override[@PartName='/{name}']")
        if entry is None:
            entry = SubElement(types, "Override", PartName=f"/{name}")
        entry.set("ContentType", content_type)

    def relate(self, source: str, kind: str, target: str) -> str:
        """Link one part to another, and return the link's id. The source "" is the package itself."""
        link = "rId" + kind.rsplit("/", 1)[1].title().replace("-", "")
        SubElement(self._relationships(source), "Relationship", Id=link, Type=kind, Target=target)
        return link

    def related(self, source: str, kind: str) -> str:
        """Return the name of a part that openpyxl has linked to this one."""
        [link] = self._relationships(source).findall(f"Relationship[@Type='{kind}']")
        return link.attrib["Target"].lstrip("/")

    def _relationships(self, source: str) -> Element:
        name = get_rels_path(source)
        self._data.setdefault(name, _NO_RELATIONSHIPS)
        return self.tree(name)


class _WriterInMemory(ExcelWriter):
    """Writes sheets in memory. openpyxl uses temporary files, and on a full disk leaves a traceback behind."""

    def write_worksheet(self: Any, ws: Any) -> None:
        ws._drawing = SpreadsheetDrawing()
        ws._drawing.charts = ws._charts
        ws._drawing.images = ws._images
        writer: Any = WorksheetWriter(ws, out=io.BytesIO())
        writer.write()
        ws._rels = writer._rels
        self._archive.writestr(ws.path.lstrip("/"), writer.read())
        self.manifest.append(ws)


def write_package(draft: Draft, stream: BinaryIO) -> None:
    if draft.is_new:
        for sheet in draft.sheets.values():
            sheet.lay_paper()
            sheet.store_columns()
    saved = io.BytesIO()
    _WriterInMemory(draft.book, zipfile.ZipFile(saved, "w")).save()
    parts = Parts(saved)
    _fix_fonts_and_chart_titles(parts)
    if draft.is_new:  # one that the user has saved keeps its old stamp, which no longer holds
        parts.relate("", f"{OFFICE}/custom-properties", seal.PART)
        parts.declare(seal.PART, "application/vnd.openxmlformats-officedocument.custom-properties+xml")
    _add_macros(parts, draft)
    blocks = {}
    for number, sheet in enumerate(draft.sheets.values(), 1):
        name = f"xl/worksheets/sheet{number}.xml"
        _finish_cells(parts.tree(name), sheet)
        _finish_drawings(parts, name, number, sheet)
        if sheet.block:
            blocks[name] = sheet.block
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in parts.names():
            with archive.open(name, "w") as part:
                if name in blocks:
                    write_with_block(part, parts.tree(name), blocks[name])
                else:
                    part.write(parts.read(name))
        if draft.is_new:
            seal.add_stamp(archive, draft.kind)


def _fix_fonts_and_chart_titles(parts: Parts) -> None:
    # Excel does not mind openpyxl's order of a font's elements, but the Open XML validator does.
    for font in parts.tree("xl/styles.xml").iter("font"):
        font[:] = sorted(font, key=lambda element: _FONT_ORDER.index(element.tag))
    for name in (name for name in parts.names() if name.startswith("xl/charts/")):
        [chart] = parts.tree(name).findall("chart")
        if chart.find("title") is None:  # Excel would write the name of its only series over it
            chart.insert(0, Element("autoTitleDeleted", val="1"))


def _add_macros(parts: Parts, draft: Draft) -> None:
    if draft.vba_project:
        parts.add("xl/vbaProject.bin", draft.vba_project, "application/vnd.ms-office.vbaProject")
        parts.relate("xl/workbook.xml", f"{_MICROSOFT}/vbaProject", "vbaProject.bin")
        kind = "addin" if draft.ribbon else "sheet"
        parts.declare("xl/workbook.xml", f"application/vnd.ms-excel.{kind}.macroEnabled.main+xml")
    if draft.ribbon:
        parts.add("customUI/customUI.xml", draft.ribbon)
        parts.relate("", f"{_MICROSOFT}/ui/extensibility", "customUI/customUI.xml")


def _finish_cells(tree: Element, sheet: Sheet) -> None:
    """Add the formulas' results, and say which digits are meant as text."""
    for cell in tree.iter("c") if sheet.results else ():
        if cell.attrib["r"] in sheet.results:
            [value] = cell.findall("v")
            cell.attrib["t"], value.text = stored(sheet.results[cell.attrib["r"]])
    if sheet.digits_as_text:
        ignored = Element("ignoredErrors")
        SubElement(ignored, "ignoredError", sqref=" ".join(map(str, sheet.digits_as_text)), numberStoredAsText="1")
        _insert_before(tree, ignored, ("drawing", "legacyDrawing", "tableParts"))


def _finish_drawings(parts: Parts, name: str, number: int, sheet: Sheet) -> None:
    """Add the alt texts, the text boxes and the form controls of the sheet whose part has this name."""
    if alt_texts := sheet.chart_texts + sheet.picture_texts:
        drawing = parts.tree(parts.related(name, f"{OFFICE}/drawing"))
        for shape, text in zip(drawing.iter("cNvPr"), alt_texts, strict=True):
            shape.set("descr", text)
        drawing[:] = sorted(drawing, key=lambda anchor: anchor.find("pic") is None)  # a chart lies over a picture
        drawing.extend(map(fromstring, sheet.text_boxes))
    if sheet.controls:
        part = f"drawings/vmlDrawing{number}.vml"
        content_type = "application/vnd.openxmlformats-officedocument.vmlDrawing"
        parts.add(f"xl/{part}", vml(sheet.controls, number, sheet.corner_of), content_type)
        link = parts.relate(name, f"{OFFICE}/vmlDrawing", f"../{part}")
        _insert_before(parts.tree(name), Element("legacyDrawing", {f"{{{OFFICE}}}id": link}), ("tableParts",))


def _insert_before(parent: Element, child: Element, later_tags: tuple[str, ...]) -> None:
    """Insert an element in the schema's order. Excel asks to repair a file that breaks it."""
    index = next((index for index, other in enumerate(parent) if other.tag in later_tags), len(parent))
    parent.insert(index, child)
