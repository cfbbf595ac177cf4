"""Writes a sheet whose bulk is a `Block` of ready XML, among the few cells that openpyxl has written.

The rows are made and compressed a batch at a time, so a million cells never sit in memory.
"""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import IO, Any
from xml.etree.ElementTree import Comment, Element, tostring

from openpyxl.utils import coordinate_to_tuple, range_boundaries

from xl_knight.addresses import Area, bounds
from xl_knight.tours.deadline import report_progress
from xl_knight.writing.xlsx.draft import POINTS_PER_PIXEL, Block

_BATCH_BYTES = 2 << 20


def xml_of(element: "Element[Any]") -> bytes:
    return tostring(element, encoding="unicode").encode()


def _pieces(sheet: Element, block: Block) -> Iterator[bytes]:
    """Yield the whole sheet, with its rows and cells in order."""
    area = block.area
    [dimension] = sheet.findall("dimension")
    [data] = sheet.findall("sheetData")
    left, top, right, bottom = (edge or 1 for edge in range_boundaries(dimension.attrib["ref"]))
    dimension.set("ref", str(bounds([area, Area(top, left, bottom, right)])))
    rows = {int(row.attrib["r"]): row for row in data}
    placeholder = Comment("rows")
    data[:] = [placeholder]
    head, tail = xml_of(sheet).split(xml_of(placeholder))

    yield head
    yield from (xml_of(row) for number, row in rows.items() if number < area.top)
    for number, (pixels, cells) in enumerate(block.rows, area.top):
        report_progress(number - area.top, area.rows)
        if number in rows:
            cells = _among(rows[number], cells, area)
        height = b' ht="%g" customHeight="1"' % (pixels * POINTS_PER_PIXEL) if pixels else b""
        yield b'<row r="%d"%s>%s</row>' % (number, height, cells)
    yield from (xml_of(row) for number, row in rows.items() if number > area.bottom)
    yield tail


def _among(row: Element, cells: bytes, area: Area) -> bytes:
    """Return the block's cells, with those that openpyxl wrote to their left and right."""
    before: list[bytes] = []
    after: list[bytes] = []
    for cell in row:
        _, col = coordinate_to_tuple(cell.attrib["r"])
        if area.left <= col <= area.right:
            raise ValueError(f"{cell.attrib['r']} lies inside the streamed cells {area}, and would be written twice")
        (before if col < area.left else after).append(xml_of(cell))
    return b"".join([*before, cells, *after])


def write_with_block(part: IO[bytes], sheet: Element, block: Block) -> None:
    """Write the sheet. One batch is compressed on a second core while the next is being made."""
    with ThreadPoolExecutor(1) as compressor:
        writing: Future[int] | None = None
        batch = bytearray()
        for piece in _pieces(sheet, block):
            batch += piece
            if len(batch) > _BATCH_BYTES:
                if writing:
                    writing.result()
                writing = compressor.submit(part.write, batch)
                batch = bytearray()
        if writing:
            writing.result()
        part.write(batch)
