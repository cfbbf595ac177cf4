"""Adds the digests of today's VBA to workbook/known.txt, so that a later --update knows it for ours."""

from xl_knight.writing.macros.modules import KNOWN, digest_of
from xl_knight.writing.macros.vba import HOST_SOURCES, PROCEDURE, project_for


def todays_digests() -> set[str]:
    projects = map(project_for, HOST_SOURCES)
    sources = [
        source
        for project in projects
        for source in (project.events, project.modules["Knight"], project.modules.get("Events", ""))
    ]
    return {digest_of(match["code"]) for source in sources for match in PROCEDURE.finditer(source)}


if __name__ == "__main__":
    digests = sorted(todays_digests().union(KNOWN.read_text(encoding="ascii").split()))
    lines = (" ".join(digests[first : first + 9]) + "\n" for first in range(0, len(digests), 9))
    KNOWN.write_text("".join(lines), encoding="ascii", newline="\n")
