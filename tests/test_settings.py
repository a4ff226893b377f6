import json

import pytest

from simenv import InputError
from simenv.imports import load_object
from simenv.runner.cast import Cast
from simenv.settings import Settings, load_settings

SECRET = "hunter2AbCdEfGh1234567890"


def settings_from(folder, text):
    (folder / "pyproject.toml").write_text(text, encoding="utf-8")
    return load_settings(folder)


def test_settings_as_people_save_them(tmp_path):
    settings = settings_from(tmp_path, '\ufeff[tool.simenv]\r\nk =\xa04\r\ngate.min_pass = "90%"')
    assert (settings.k, settings.gate.min_pass) == (4, 0.9)
    assert settings_from(tmp_path, "tool = 1") == Settings()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[simenv]\nk = 3", r"named exactly \[tool.simenv\]"),
        ("[tool.SimEnv]\nk = 3", r"named exactly \[tool.simenv\]"),
        ("[tool.simenv]\nmin_pass = 0.9", r":2: 'min_pass' belongs under \[tool.simenv.gate\]"),
        ("[tool.simenv.user]\nmodel = 'x'", ':2: unknown key .* Write it like {use = "openai:MODEL"'),
        ("a = " + "[" * 5000, "not valid TOML"),
    ],
    ids=["no tool", "capitals", "gate", "model", "deep"],
)
def test_a_misplaced_setting_is_never_ignored(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        settings_from(tmp_path, text)


@pytest.mark.parametrize(
    "line",
    [
        "user.api_key_env = 'sk-{}'",
        "user.api_key_env = 'gsk_{}'",
        "user.api_key_env = ['{}']",
        "user.params = 'http://me:{0}{0}{0}{0}@127.0.0.1'",
        "token_env = '{}'",
        "user.params = 'api_key={}'",
        "user = [{{api_key = '{}'}}]",
        "user = 'http://me:{}@127.0.0.1/v1'",
        "judge = 'http://127.0.0.1/v1?key={}'",
    ],
)
def test_a_message_about_a_setting_does_not_repeat_a_key(tmp_path, line):
    with pytest.raises(InputError) as raised:
        Cast(settings_from(tmp_path, "[tool.simenv]\nagent = 'solution'\n" + line.format(SECRET)))
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(("agent", "mend"), [("bot.py", "bot.py:agent"), ("127.0.0.1:8000/chat", "starts with http")])
def test_half_an_agents_name_gets_its_mend(agent, mend):
    with pytest.raises(InputError, match=mend):
        Cast(Settings().replace(agent=agent))


def test_a_crash_on_import_does_not_repeat_a_key(tmp_path, monkeypatch):
    monkeypatch.setenv("VENDOR_KEY", SECRET)
    (tmp_path / "leaky.py").write_text("import os\nraise ValueError(os.environ['VENDOR_KEY'])", encoding="utf-8")
    with pytest.raises(InputError, match=r"leaky.py:2: .*ValueError: \.\.\.$"):
        load_object("leaky.py:agent", tmp_path)


def test_recorded_settings_hold_no_secret_and_take_them_back_from_todays():
    url = f"http://me:{SECRET}@127.0.0.1/v1?key={SECRET}"
    params = {"temperature": 0, "key": SECRET, "extra_body": {"routes": [{"api_key": SECRET}]}}
    user = {"use": "openai:m:free", "base_url": url.upper(), "params": params, "api_key_env": "GPT4O_KEY_2"}
    today = Settings().replace(user=user, cluster=url, public_url=url, map_urls=url, allow_hosts=f"me:{SECRET}@h:1")
    recorded = Settings.read(today.without_secrets())
    assert "hunter2" not in json.dumps(recorded.to_data()).lower()
    assert (recorded.user.use, recorded.map_urls) == ("openai:m:free", ["http://127.0.0.1/v1"])
    assert recorded.replace(k=3).with_secrets_of(today) == today.replace(k=3)
