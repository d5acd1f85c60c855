"""A file's content, whether it comes from the disk, from an upload or from the database."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

from jeolai_core.base.errors import SetupError

MAX_BYTES = 20_000_000


@dataclass(frozen=True, slots=True)
class File:
    name: str
    content: bytes
    origin: str = field(compare=False)
    """What an error calls it, such as its path."""
    is_stored: bool = field(default=False, compare=False)
    """It was accepted once already, perhaps by a release that checked less."""

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()


def read_file(path: Path, max_bytes: int = MAX_BYTES) -> File:
    try:
        with path.open("rb") as file:
            content = file.read(max_bytes + 1)
    except OSError as error:
        raise SetupError(f"{path}: {error.strerror}.") from None
    if len(content) > max_bytes:
        raise SetupError(f"{path}: larger than {max_bytes:,} bytes.")
    return File(path.name, content, str(path))


def file_hash(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise SetupError(f"{path}: {error.strerror}.") from None
