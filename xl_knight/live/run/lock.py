"""Lets one run at a time write to a workbook.

A new run puts its token in a claim file, which tells the old run to end, and then waits for a file lock. The lock is
the system's, so a run that crashes cannot leave it held. The last run out removes both files.
"""

import getpass
import hashlib
import secrets
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from xl_knight.errors import UnavailableError

_SECONDS_TO_GIVE_WAY = 80
_SECONDS_UNTIL_STALE = 3600


@contextmanager
def sole_run(identity: str) -> Iterator[Callable[[], bool]]:
    """Ask any other run on this workbook to end, and wait until it has. Gives a test of whether we were asked too."""
    digest = hashlib.sha256(f"{getpass.getuser()} {identity}".encode(errors="replace")).hexdigest()[:20]
    claim = Path(tempfile.gettempdir(), f"xl-knight-{digest}.run")
    token = secrets.token_hex(8)

    def is_replaced() -> bool:
        try:
            return claim.read_text(encoding="ascii") not in (token, "")
        except OSError:
            return False

    for left in [*claim.parent.glob("xl-knight-*.run"), *claim.parent.glob("xl-knight-*.lock")]:
        with suppress(OSError):
            if time.time() - left.stat().st_mtime > _SECONDS_UNTIL_STALE:  # from a run that was killed
                _remove_files_if_free(left.with_suffix(".run"))
    claim.write_text(token, encoding="ascii")
    try:
        with FileLock(claim.with_suffix(".lock"), timeout=_SECONDS_TO_GIVE_WAY):
            yield is_replaced
    except Timeout:
        raise UnavailableError(
            "An earlier run has not ended. Close the workbook, open it again and press Start."
        ) from None
    finally:
        if not is_replaced():
            _remove_files_if_free(claim)


def _remove_files_if_free(claim: Path) -> None:
    lock = claim.with_suffix(".lock")
    with suppress(OSError):  # a Timeout is one too: some run holds the lock
        with FileLock(lock, timeout=0):
            claim.unlink(missing_ok=True)
        lock.unlink(missing_ok=True)
