import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from simenv import InputError
from simenv.runner.description import digest
from simenv.runner.schedule import Run, run_suite
from simenv.settings import Settings
from tests.support.common import scenario

SETTINGS = Settings().replace(agent="solution")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return run_suite([scenario()], SETTINGS, tmp_path_factory.mktemp("run")).path


def in_text(name, edit):
    return lambda run: (run / name).write_text(edit((run / name).read_text("utf-8")), "utf-8")


def in_entry(**changes):
    def edit(text):
        description = json.loads(text)
        description["scenarios"][0] |= changes
        return json.dumps(description)

    return in_text("run.json", edit)


def background(run):
    return next((run / "backgrounds").iterdir())


def from_an_older_domain(run):
    with closing(sqlite3.connect(file := background(run))) as database:
        database.execute("alter table customers drop column phone")
    in_entry(background=file.rename(file.with_stem(digest(file))).name)(run)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda run: background(run).write_bytes(background(run).read_bytes()[:30_000]), "sqlite: the file is damaged"),
        (from_an_older_domain, "the table customers has changed since this run was made"),
        (in_text("trials.jsonl", lambda text: text * 2), "jsonl:2: trial 0 of 'broken-mug' is recorded twice"),
        (in_text("trials.jsonl", lambda text: text.replace('"trial":0', '"trial":7')), "trial 7 .* no part of this"),
        (in_entry(file=3), "damaged at 'scenarios.0.file'"),
        (in_entry(given={"customers": [{}]}), "the rows of 'broken-mug' do not fit its domain"),
    ],
)
def test_a_damaged_or_stale_run_names_the_cause(finished, tmp_path, damage, message):
    damage(run := shutil.copytree(finished, tmp_path / "run"))
    with pytest.raises(InputError, match=message):
        Run([scenario()], SETTINGS).into(run, resume=True)


def test_an_out_that_is_a_file_says_so(finished):
    with pytest.raises(InputError, match="a file of this name is in the way"):
        run_suite([scenario()], SETTINGS, finished / "run.json")
