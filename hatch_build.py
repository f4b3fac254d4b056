"""Refuse to pack a lesson that someone has typed in: its answers would reach every student."""

import json
from hashlib import sha256
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class RefuseAnswers(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # it packs no notebook
            return
        for path in Path(self.root).glob("notebooks/[0-9]*/*.ipynb"):
            if not is_as_released(json.loads(path.read_bytes())):
                raise ValueError(f"someone has typed in {path}. Move it away, and run `make notebooks`.")


def is_as_released(notebook: dict[str, Any]) -> bool:
    """The digest is kernelgrade.notebook.release_digest, which a build cannot import."""
    sources = [text for cell in notebook["cells"] if (text := "".join(cell["source"])).strip()]
    digest = sha256(json.dumps(sources).encode()).hexdigest()[:16]
    return notebook["metadata"].get("kernelcourse", {}).get("digest") == digest
