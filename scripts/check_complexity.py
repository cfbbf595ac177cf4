"""Fails if radon scores any function of the package above the cap: python scripts/check_complexity.py"""

import sys
from pathlib import Path

from radon.complexity import add_inner_blocks, cc_visit

CAP = 15
PACKAGE = Path(__file__).parent.parent / "xl_knight"


def main() -> str | None:
    too_complex = [
        f"{path}:{block.lineno}: {block.name} scores {block.complexity}, and the cap is {CAP}"
        for path in sorted(PACKAGE.rglob("*.py"))
        for block in add_inner_blocks(cc_visit(path.read_text(encoding="utf-8")))
        if block.letter != "C" and block.complexity > CAP
    ]
    return "\n".join(too_complex) or None


if __name__ == "__main__":
    sys.exit(main())
