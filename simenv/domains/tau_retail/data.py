"""Finding tau2's retail folder, and reading its database and policy."""

import json
from pathlib import Path
from typing import Any

from simenv import InputError, Seeder
from simenv.domains.tau_retail.tables import Order, PaymentMethod, Product, User, Variant

_PLACES = ("", "retail", "domains/retail", "tau2/domains/retail", "data/tau2/domains/retail")


def retail_folder(given: Path) -> Path:
    """The folder that holds db.json and policy.md, from itself or any folder above it in a checkout."""
    given = given.expanduser()
    for folder in (given / place for place in _PLACES):
        if (folder / "db.json").is_file() and (folder / "policy.md").is_file():
            return folder.resolve()
    cause = "has no retail folder with db.json and policy.md" if given.exists() else "does not exist"
    raise InputError(f"'{given}' {cause}. Name your checkout of tau2-bench, or its data/tau2/domains/retail.")


def read(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"can't read the file as UTF-8 text: {error}.", file) from None


def populate(file: Path, seeder: Seeder) -> None:
    try:
        _insert(json.loads(read(file)), seeder)
    except json.JSONDecodeError as error:
        raise InputError(f"the file is not whole JSON: {error.msg}.", file, error.lineno) from None
    except (KeyError, TypeError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise InputError(f"this is not tau2's retail database: {cause}.", file) from None


def _insert(database: dict[str, Any], seeder: Seeder) -> None:
    users, products = database["users"].values(), database["products"].values()
    seeder.insert(User, (user | user["name"] for user in users))
    seeder.insert(
        PaymentMethod,
        (method | {"user_id": user["user_id"]} for user in users for method in user["payment_methods"].values()),
    )
    seeder.insert(Product, products)
    seeder.insert(
        Variant,
        (item | {"product_id": product["product_id"]} for product in products for item in product["variants"].values()),
    )
    seeder.insert(Order, database["orders"].values())
