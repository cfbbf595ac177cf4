"""What the readers of .xlsx and .ods have in common: a zip file that may be damaged, sheets, and defined names."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO
from xml.etree import ElementTree
from xml.parsers import expat

from xl_knight.errors import InputError
from xl_knight.files.reading.ods import OdsWorkbook
from xl_knight.files.reading.xlsx import XlsxWorkbook

Workbook = XlsxWorkbook | OdsWorkbook

MAX_UNPACKED = 1_200_000_000  # holds the largest export
_CORRUPT = (zipfile.BadZipFile, zlib.error, expat.ExpatError, ElementTree.ParseError)
_MALFORMED = (LookupError, ValueError, OverflowError, EOFError, NotImplementedError, StopIteration, OSError)


@contextmanager
def open_workbook(stream: BinaryIO) -> Iterator[Workbook]:
    """Sheets are read when they are asked for, so damage can show at any time until this is left."""
    try:
        with zipfile.ZipFile(stream) as archive:
            if any(part.flag_bits & 1 for part in archive.infolist()):
                raise InputError("it is encrypted. Save it with no password.")
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
                raise InputError(
                    f"it unpacks to more than the limit of {MAX_UNPACKED // 10**6:,} MB. "
                    "Save the board alone in a new file."
                )
            yield OdsWorkbook(archive) if "content.xml" in archive.namelist() else XlsxWorkbook(archive)
    except InputError:
        raise
    except (*_CORRUPT, *_MALFORMED):
        raise InputError(
            "it is damaged, cut short, has a password or is not a workbook. Save it again as .xlsx."
        ) from None
