"""Reading the user's text files, and finding the bundled ones."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from simenv import limits
from simenv.errors import InputError


def read_text(path: Path, limit: int = limits.FILE_BYTES) -> str:
    try:
        if path.stat().st_size > limit:
            raise InputError(f"the file is larger than the limit of {limit:,} bytes.", path)
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("the file is not UTF-8 text. Save it as UTF-8.", path, line) from None
    except OSError as error:
        raise InputError(f"can't read the file: {error.strerror}.", path) from None


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """A full disk or a missing permission is the user's to mend."""
    try:
        yield
    except OSError as error:
        raise InputError(f"can't write here: {error.strerror or error}.", path) from None


def bundled(folder: str) -> Path:
    """`scenarios` or `fault_profiles`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    installed = package / "bundled" / folder
    return installed if installed.is_dir() else package.parent / folder
