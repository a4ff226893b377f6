import sqlite3
from contextlib import closing
from datetime import datetime
from enum import StrEnum

import pytest
from sqlalchemy.orm import registry
from sqlmodel import Field, SQLModel

from simenv import Domain, Evidence, InputError, Money, World


class Base(SQLModel, registry=registry()):
    pass


class Tier(StrEnum):
    GOLD = "gold"


class Member(Base, table=True):
    __tablename__ = "members"
    id: str = Field(primary_key=True)
    zip: str
    fee: Money
    since: datetime
    tier: Tier | None = None


CSV = "id,zip,fee,since,tier\nZoë 张,02134,40.00,2026-01-01T00:00:00Z,gold\n"
ROW = {"id": "Zoë 张", "zip": "02134", "fee": 40.0, "since": "2026-01-01T00:00:00Z", "tier": "gold"}
JSON = '[{"id": "Zoë 张", "zip": "02134", "fee": 40, "since": "2026-01-01", "tier": "gold"}]'


def loaded(path, text=None, **options):
    if text is not None:
        path.write_bytes(text.encode())
    club = Domain("club", [Member])
    club.background(lambda seeder: seeder.load(path, **options))
    with World(club) as world:
        return Evidence.of(world).rows("members")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("members.csv", CSV),
        ("members.csv", "\ufeff" + CSV.replace("\n", "\r\n") + ",,,,\r\n"),
        ("members.csv", CSV.replace(",", ";")),
        ("members.csv", CSV.replace(",", "\t")),
        ("members.csv", CSV.replace(",", ", ").replace("40.00", '"$40.00"').replace("T00:00:00Z", "")),
        ("Members.CSV", "sep=;\n" + CSV.replace("id,zip", "ID,Zip").replace("\n", ",\n").replace(",", ";")),
        ("members.csv", CSV.replace("ë ", "e\u0308\xa0").replace("gold", "Gold").replace("40.00", "４０")),
        ("members.json", "\ufeff" + JSON),
        ("all rows.json", f'{{"members": {JSON}}}'),
    ],
)
def test_rows_as_people_save_them_give_the_same_background(tmp_path, name, text):
    assert loaded(tmp_path / name, text) == loaded(tmp_path) == [ROW]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "members.csv",
            CSV.replace(",", ";").replace("40.00", "40,00"),
            "csv:2: fee: the comma in '40,00' is ambiguous",
        ),
        ("members.csv", CSV.replace("40.00", "40,00"), "csv:2: this row has 6 values for 5 columns"),
        ("members.csv", CSV.replace("zip", "zipp"), "csv:1: unknown members column 'zipp'. Did you mean 'zip'"),
        ("members.csv", CSV.replace("02134", ""), "csv:2: 'zip' has no value"),
        ("members.csv", CSV + CSV.partition("\n")[2], "csv:3: the row is refused: UNIQUE"),
        ("members.csv", "", "csv:1: the first line must name each column once"),
        ("members.csv", "Our members\n" + CSV, "csv:1: .* with no title above"),
        ("member.csv", CSV, "unknown table 'member'"),
        ("members.json", JSON[:-1], "json:1: not valid JSON"),
        ("members.json", JSON.replace('"zip"', '"id"'), "the key 'id' is given twice"),
        ("members.json", JSON.replace("gold", "tin"), "row 1 of members: tier: unknown value 'tin'"),
        ("members.db", CSV * 10, "file is not a database"),
    ],
)
def test_a_bad_row_names_its_place_and_cause(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        loaded(tmp_path / name, text)


def test_a_sqlite_file_is_only_read_and_whole_number_money_is_never_guessed(tmp_path):
    path = tmp_path / "my app.db"
    with closing(sqlite3.connect(path)) as database:
        database.executescript(
            "pragma journal_mode = wal; create table members (id, zip, fee integer, since, tier, undeclared);"
            "insert into members values ('Zoë 张', '02134', 4000, '2026-01-01 00:00:00.000000', 'GOLD', 1);"
        )
    before = path.read_bytes()
    with pytest.raises(InputError, match=r"members\.fee holds whole numbers"):
        loaded(path)
    assert loaded(path, cents=True) == [ROW]
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])
