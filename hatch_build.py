"""Chooses the dependencies when the package is installed.

No environment marker tells a 32-bit Python on 64-bit Windows from a 64-bit one, and python-sat has no wheel for it.
"""

import sysconfig
from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface


class Dependencies(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        dependencies = self.config["dependencies"]
        if sysconfig.get_platform() == "win32":  # a 64-bit Python says win-amd64
            dependencies = [text for text in dependencies if not text.startswith("python-sat")]
        metadata["dependencies"] = dependencies
