import os

from simenv.runner.folder import RunFolder
from tests.support.common import BROKEN_MUG, cli, scenario_file

WORDS = "抱歉 🙂"
ASCII_ONLY = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": "ascii"}


def test_an_emoji_ends_no_run_where_the_default_encoding_lacks_it(tmp_path):
    (tmp_path / "bot.py").write_text(f"def agent(turn):\n    raise ValueError('{WORDS}')\n", encoding="utf-8")
    file = scenario_file(tmp_path, user=BROKEN_MUG["user"] | {"script": [WORDS]})
    done = cli("run", file, "--agent", "bot.py:agent", "--out", "out", cwd=tmp_path, env=os.environ | ASCII_ONLY)
    assert (done.returncode, done.stderr) == (1, "")
    [trial] = RunFolder.open(tmp_path / "out").trials()
    assert trial.messages[0].text == WORDS
    for name in ("junit.xml", "report.html"):
        assert WORDS in (tmp_path / "out" / name).read_text(encoding="utf-8")
