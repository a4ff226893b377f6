"""Loading the user's Python objects, named as `FILE.py:NAME` or `MODULE:NAME`."""

import hashlib
import importlib
import importlib.util
import os
import sys
import traceback
from itertools import takewhile
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from simenv.errors import InputError, describe, unknown

_TABLE_MEND = (
    "Import the file under one name only, or give each domain its own base: class Base(SQLModel, registry=registry())."
)


def load_object(spec: str, near: Path | None = None, kind: type | None = None) -> Any:
    """Look in the folder `near` and its parents, then in the working folder.

    For a name that is not there, offer the module's objects of that `kind`, or else its functions.
    """
    source, _, name = spec.rpartition(":")
    if not source or not name.isidentifier():
        raise InputError(f"'{spec}' does not name a Python object. Write FILE.py:NAME or MODULE:NAME.")
    module = load_module(source, near)
    if not hasattr(module, name):
        public = {known: value for known, value in vars(module).items() if not known.startswith("_")}
        offered = [known for known, value in public.items() if isinstance(value, kind or FunctionType)]
        raise InputError(f"in {source}: " + unknown("name", name, offered or public))
    return getattr(module, name)


def load_module(source: str, near: Path | None = None) -> ModuleType:
    folders = [*([near.resolve(), *near.resolve().parents] if near else []), Path.cwd()]
    _make_importable(Path.cwd())
    try:
        return _load_file(source, folders) if source.endswith(".py") else _load_named(source, folders)
    except InputError as error:
        raise (error if error.file else InputError(error.message, *place_of(error))) from None
    except (Exception, SystemExit) as error:
        cause = describe(error)
        if "is already defined for this MetaData" in cause:
            cause = cause.partition(" for this")[0] + f". {_TABLE_MEND}"
        raise InputError(f"importing '{source}' failed with {cause}", *place_of(error)) from None


def place_of(error: BaseException) -> tuple[str | None, int | None]:
    """The innermost file and line of the user's own code in an exception's traceback."""
    if isinstance(error, SyntaxError):
        return error.filename, error.lineno
    not_theirs = ("<", str(Path(__file__).parent), str(Path(traceback.__file__).parent))
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if not frame.filename.startswith(not_theirs) and "site-packages" not in frame.filename:
            return frame.filename, frame.lineno
    return None, None


def placed(text: str, error: BaseException) -> str:
    """The text, followed by the place of the error where that is in the user's own code."""
    file, line = place_of(error)
    return f"{text} ({file.removeprefix(str(Path.cwd()) + os.sep)}:{line})" if file else text


def _load_named(name: str, folders: list[Path]) -> ModuleType:
    top = name.partition(".")[0]
    for folder in folders:
        if (folder / f"{top}.py").is_file() or (folder / top / "__init__.py").is_file():
            _make_importable(folder)
            break
    return importlib.import_module(name)


def _load_file(source: str, folders: list[Path]) -> ModuleType:
    path = next((found.resolve() for folder in folders if (found := folder / source).is_file()), None)
    if path is None:
        raise InputError(f"there is no file '{source}' in {folders[0]}.")
    _make_importable(path.parent)
    # The user's own `import` of the file must give the same objects, so it is loaded once, under its usual name.
    for known, module in list(sys.modules.items()):
        if known.rpartition(".")[2] == path.stem and _origin(known) == path:
            return module
    if in_package := _name_in_package(path):
        return importlib.import_module(in_package)
    name = path.stem.replace(".", "_")
    if _origin(name) != path:
        name += "_" + hashlib.sha256(bytes(path)).hexdigest()[:8]
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        assert spec and spec.loader
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _name_in_package(path: Path) -> str | None:
    packages = list(takewhile(lambda folder: (folder / "__init__.py").is_file(), path.parents))
    parts = [*(package.name for package in reversed(packages)), path.stem]
    if not packages or not all(part.isidentifier() for part in parts):
        return None
    _make_importable(packages[-1].parent)
    return ".".join(parts) if _origin(parts[0]) == packages[-1] / "__init__.py" else None


def _origin(name: str) -> Path | None:
    if name in sys.modules:
        file = getattr(sys.modules[name], "__file__", None)
    else:
        file = getattr(importlib.util.find_spec(name), "origin", None)
    return Path(file).resolve() if file else None


def _make_importable(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
        importlib.invalidate_caches()
