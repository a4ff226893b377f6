"""Reading and writing the user's files, and finding the bundled ones."""

import os
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from simenv import limits
from simenv.errors import InputError

_UNSEEN = {"\xa0": " ", "\u202f": " ", "\u200b": "", "\u2060": "", "\ufeff": ""}


def read_text(path: Path, limit: int = limits.FILE_BYTES) -> str:
    with reading(path), path.open("rb") as file:
        size = path.stat().st_size  # 0 for a pipe
        content = file.read((size or limit) + 1) if size <= limit else b""
    if max(size, len(content)) > limit:
        raise InputError(f"the file is larger than the limit of {limit:,} bytes.", path)
    try:
        return content.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("the file is not UTF-8 text. Save it as UTF-8.", path, line) from None


def as_it_looks(text: str) -> str:
    """Pasted text holds no-break spaces and loose accents that nobody can see, and that no value would match."""
    for unseen, plain in _UNSEEN.items():
        text = text.replace(unseen, plain)
    return unicodedata.normalize("NFC", text)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"can't read the file: {error.strerror}.", path) from None


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """A full disk or a missing permission is the user's to mend."""
    try:
        yield
    except FileExistsError:
        raise InputError("a file of this name is in the way. Choose another path.", path) from None
    except OSError as error:
        raise InputError(f"can't write here: {error.strerror or error}.", path) from None


def write_text(path: Path, text: str) -> None:
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def replace_file(file: Path, chunks: Iterable[bytes]) -> None:
    """With all of the chunks, or not at all."""
    draft = file.with_name(f".{file.name}.new")
    try:
        with draft.open("wb") as out:
            out.writelines(chunks)
            out.flush()
            os.fsync(out.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def is_file(path: Path) -> bool:
    """Unlike Path.is_file, it does not raise on text that is too long for a name."""
    return os.path.isfile(path)  # noqa: PTH113


def is_yaml(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml")


def bundled(folder: str) -> Path:
    """`scenarios` or `fault_profiles`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    installed = package / "bundled" / folder
    return installed if installed.is_dir() else package.parent / folder
