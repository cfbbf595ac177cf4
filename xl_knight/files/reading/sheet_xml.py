"""Streams the XML of a sheet through expat.

openpyxl takes several times as long on a million cells. The fast libraries fill memory with the whole rectangle out to
a stray cell, and hide formulas that have no result.
"""

import zipfile
from collections.abc import Callable
from typing import NamedTuple
from xml.parsers import expat

from xl_knight.tours.deadline import report_progress


class DefinedName(NamedTuple):
    """`formula` is in Excel's notation. `sheet` is the one that the name belongs to, or None for the workbook."""

    name: str
    sheet: str | None
    formula: str


def stream_part(archive: zipfile.ZipFile, name: str, parser: expat.XMLParserType, check: Callable[[], None]) -> None:
    """`check` is called after each megabyte."""
    part = archive.getinfo(name)
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = refuse_doctype
    with archive.open(part) as stream:
        while data := stream.read(1 << 20):
            parser.Parse(data)
            check()
            report_progress(stream.tell(), part.file_size)
    parser.Parse(b"", True)


def refuse_doctype(*declaration: object) -> None:
    raise ValueError("no workbook has a DOCTYPE")
