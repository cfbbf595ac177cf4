"""Finds the files of a class, by name, by wildcard, in a folder or in an archive."""

import glob
import hashlib
import os
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from pathlib import Path, PurePath

from xl_knight.errors import InputError
from xl_knight.reading import about_a_file, name_of, parts_in, parts_in_file
from xl_knight.reading.parts import Part, ReadOptions

MAX_FILES = 5000
MAX_UNPACKED = 500_000_000
_MAX_OTHER_FILE = 2_000_000  # bytes. A larger file of another kind is a photograph or a film, and is not opened
_WORKBOOKS = (".xlsx", ".xlsm", ".ods", ".xls", ".xlsb", ".numbers")
_TEXTS = (".csv", ".tsv", ".txt", ".json")
_UNPACK_IT = "Unpack it, and name the folder."
_OF_THE_SYSTEM = re.compile(r"(?:\.|~\$).*|__MACOSX|Thumbs\.db|desktop\.ini")


@dataclass
class Submission:
    """A file that was handed in. `path` is as the user would type it, and `place` is within the class's folder."""

    path: Path
    place: PurePath
    was_named: bool = False  # and not merely found in a folder
    data: bytes | None = None  # of a file in an archive

    @property
    def name(self) -> str:
        return name_of(self.path)

    @property
    def is_a_workbook(self) -> bool:
        return self.path.suffix.lower() in _WORKBOOKS

    @property
    def must_be_an_answer(self) -> bool:
        return self.was_named or self.is_a_workbook

    @cached_property
    def checksum(self) -> str:
        with suppress(OSError):
            return hashlib.sha256(self.content(_MAX_OTHER_FILE)).hexdigest()[:16]
        return ""

    def parts(self, options: ReadOptions) -> list[Part]:
        """Return the boards in the file. An error does not name the file."""
        if not self.must_be_an_answer and self.path.suffix.lower() not in _TEXTS and self._size() > _MAX_OTHER_FILE:
            raise InputError("it is neither a workbook nor text.")
        if self.data is None:
            return parts_in_file(self.path, options)
        return parts_in(BytesIO(self.data), len(self.data), self.path.suffix.lower(), options)

    def is_the_file(self, other: Path | None) -> bool:
        return self.data is None and other is not None and is_same_file(self.path, other)

    def content(self, most: int = MAX_UNPACKED) -> bytes:
        if self.data is not None or not os.path.isfile(self.path):
            return (self.data or b"")[:most]
        with self.path.open("rb") as stream:
            return stream.read(min(most, self._size()))

    def _size(self) -> int:
        if self.data is not None:
            return len(self.data)
        return self.path.stat().st_size if os.path.isfile(self.path) else 0


def is_same_file(one: Path, other: Path) -> bool:
    return os.path.exists(one) and os.path.exists(other) and os.path.samefile(one, other)


def find_submissions(arguments: Sequence[Path]) -> list[Submission]:
    paths = _expanded(arguments)
    folders = [path if os.path.isdir(path) or _is_an_archive(path) else path.parent for path in paths]
    root = None
    with suppress(ValueError):  # they are on several drives
        root = os.path.commonpath([os.path.abspath(folder) for folder in folders])

    def submission(file: Path, was_named: bool = False, data: bytes | None = None) -> Submission:
        return Submission(file, PurePath(os.path.relpath(file, root) if root else file.name), was_named, data)

    found: list[Submission] = []
    for path in paths:
        if os.path.isdir(path):
            found += map(submission, _files_under(path))
        elif _is_an_archive(path):
            found += [submission(file, data=data) for file, data in _members_of(path, None, MAX_UNPACKED)]
        else:
            found.append(submission(path, was_named=True))
    return list(_with_archives_unpacked(found))


def _with_archives_unpacked(files: Sequence[Submission]) -> Iterator[Submission]:
    """Yield the files, with a pupil's archive as a folder. One that cannot be read stays a file."""
    room = MAX_UNPACKED
    for file in files:
        members = []
        if file.path.suffix.lower() == ".zip":
            with suppress(InputError):
                members = _members_of(file.path, file.data, room)
        room -= sum(len(data) for _, data in members)
        inside = [Submission(path, file.place / path.relative_to(file.path), data=data) for path, data in members]
        yield from inside or [file]


def _expanded(files: Sequence[Path]) -> list[Path]:
    """Return the files that wildcards match, which Windows leaves to the program. Excel's lock files are left out."""
    paths = []
    for file in files:
        is_a_pattern = any(mark in str(file) for mark in "*?") and not os.path.lexists(file)
        matches = glob.glob(str(file).replace("[", "[[]")) if is_a_pattern else []
        paths += [Path(match) for match in sorted(matches)] or [file]
    return [path for path in paths if not path.name.startswith("~$")] or paths


def _is_an_archive(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and os.path.isfile(path)


def _files_under(top: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise error

    files: list[Path] = []
    for folder, folders, names in os.walk(top, onerror=refuse):
        folders[:] = [name for name in folders if not _OF_THE_SYSTEM.fullmatch(name)]
        files += [Path(folder, name) for name in names if not _OF_THE_SYSTEM.fullmatch(name)]
        if len(files) > MAX_FILES:
            raise InputError(f"{top} holds more than the limit of {MAX_FILES:,} files. Name the class's own folder.")
    return sorted(files)


def _members_of(path: Path, data: bytes | None, room: int) -> list[tuple[Path, bytes]]:
    """Return the path and the content of each file in an archive. Nothing is unpacked to the disk."""
    try:
        with zipfile.ZipFile(path if data is None else BytesIO(data)) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            if len(members) > MAX_FILES:
                cause = f"it holds more than the limit of {MAX_FILES:,} files. Mark a class at a time."
            elif sum(member.file_size for member in members) > room:
                cause = f"it unpacks to more than the limit of {MAX_UNPACKED // 10**6} MB. {_UNPACK_IT}"
            else:
                return sorted((path.joinpath(*parts), archive.read(member)) for member, parts in _files_among(members))
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        cause = f"it is damaged, has a password or is packed in an unusual way. {_UNPACK_IT}"
    raise InputError(about_a_file(str(path), cause))


def _files_among(members: list[zipfile.ZipInfo]) -> Iterator[tuple[zipfile.ZipInfo, list[str]]]:
    from ftfy import fix_encoding

    for member in members:
        # A Mac writes names in UTF-8 without saying so.
        parts = re.findall(r"[^/\\:]+", fix_encoding(member.filename))
        parts = [part for part in parts if part.strip(".")]
        if parts and not any(map(_OF_THE_SYSTEM.fullmatch, parts)):
            yield member, parts
