"""The one reader of grids. `sheets` and `text` collect a file's cells, and `locate` finds the grid among them."""

import os
import stat
from pathlib import Path

from xl_knight.errors import InputError, UnavailableError
from xl_knight.files.reading.grid import Grid
from xl_knight.files.reading.locate import locate_grid
from xl_knight.files.reading.sheets import cells_of_workbook
from xl_knight.files.reading.text import cells_of_text
from xl_knight.files.saving import require_suffix

MAX_BYTES = 300_000_000  # holds the largest board in any of our formats


def read_grid(path: Path) -> Grid:
    """Return the grid in a file, or raise an error that names the file and the cause. The file is only read."""
    suffix = require_suffix(path, ".xlsx", ".xlsm", ".csv", ".tsv", ".txt", ".json")
    try:
        facts = os.stat(path)
        if not stat.S_ISREG(facts.st_mode):
            raise InputError("it is a folder or a device. Name a file.")
        if not facts.st_size:
            raise InputError("the file is empty. Save the grid in it first.")
        if facts.st_size > MAX_BYTES:
            raise InputError(
                f"it is larger than the limit of {MAX_BYTES // 10**6} MB. Save the board alone in a new file."
            )
        with path.open("rb") as stream:
            cells = cells_of_workbook(stream) if suffix in (".xlsx", ".xlsm") else cells_of_text(stream.read(), suffix)
        return locate_grid(cells)
    except InputError as error:
        raise InputError(f"Cannot read {path}: {error}") from None
    except FileNotFoundError:
        raise UnavailableError(f"{path} does not exist. Check its name and its folder.") from None
    except OSError as error:
        raise UnavailableError(
            f"Cannot read {path}: {error.strerror}. If it is open, close it and try again."
        ) from None
