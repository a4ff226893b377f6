import pytest

import simenv
from simenv.loading import read_suite
from simenv.scenario.faults import load_profile
from tests.support.common import scenario_file

CLEAN = """\
now: 2026-03-30T10:00:00Z
given:
  customers: [{id: C-1, name: Zoë 张, email: zoe@example.com, zip: "02134", phone: "+15550100"}]
  orders: [{id: SO-1, status: delivered, delivered_at: "2026-03-01T10:00:00Z", total: 1200.00, note: "no"}]
user:
  script: ["12:30"]
graders:
  - type: state_check
    expect: {refunds: {amount: 40.00}}
"""


def load(folder, text, name="case.yaml"):
    path = folder / name
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return simenv.load(path)


def refusal(folder, text):
    with pytest.raises(simenv.InputError) as raised:
        load(folder, text)
    return str(raised.value).removeprefix(f"{folder}/")


def meaning(scenario):
    with simenv.World(scenario) as world:
        return scenario.now, scenario.user, world.stage.given


@pytest.mark.parametrize(
    "typed",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace('"', ""),
        CLEAN.rstrip(),
        "---\n" + CLEAN + "...\n",
        CLEAN.replace("1200.00", "1200"),
        CLEAN.replace("1200.00", '"$1,200.00"'),
        CLEAN.replace("2026-03-30T10:00:00Z", "2026-03-30 10:00"),
        CLEAN.replace("2026-03-30T10:00:00Z", "2026-03-30T18:00:00+08:00"),
        CLEAN.replace('"2026-03-01T10:00:00Z"', "-29d"),
        CLEAN.replace("{id: C-1,", "{id: &dana C-1,").replace("{id: SO-1,", "{id: SO-1, customer_id: *dana,"),
    ],
)
def test_a_file_as_people_type_it_means_the_same_as_a_clean_one(tmp_path, typed):
    assert meaning(load(tmp_path, typed, "my case.yml")) == meaning(load(tmp_path, CLEAN))


def test_scalars_take_the_type_of_their_column(tmp_path):
    _, user, given = meaning(load(tmp_path, CLEAN.replace('"', "")))
    assert (given["customers"][0]["zip"], given["orders"][0]["note"], user.script) == ("02134", "no", ["12:30"])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("graders:", "grader:", "7: unknown key 'grader'. Did you mean 'graders'?"),
        ("  orders:", "  order:", "4: unknown table 'order'. Did you mean 'orders'?"),
        ("total:", "totl:", "4: unknown orders column 'totl'. Did you mean 'total'?"),
        ("status: delivered", "status: deliverd", "4: unknown value 'deliverd'. Did you mean 'delivered'?"),
        ("1200.00", '"1,200"', "4: the comma in '1,200' is ambiguous"),
        ("1200.00", "1.200", "4: '1.200' is not valid: an amount has at most two decimals"),
        ("2026-03-01T10:00:00Z", "03/01/2026", "4: '03/01/2026' is not a time"),
        ("{id: SO-1,", "{id: SO-1, customer_id: C-9,", "4: customer_id is 'C-9', but customers has no such row"),
        ("amount: 40.00", "amont: 40.00", "9: unknown refunds column 'amont'. Did you mean 'amount'?"),
        ("amount: 40.00", "amount: forty", "9: 'forty' is not valid"),
        ("type: state_check", "type: state", "8: unknown type 'state'"),
        ("user:\n", "now: 2026-01-01\nuser:\n", "5: the key 'now' is already given on line 1"),
        ("user:\n", "user:\n  goal: #W123\n", "6: YAML drops '#W123'"),
        ("user:\n", "user:\n  goal: Cancel order #W123 now\n", "6: YAML drops '#W123'"),
        ("  script", "\tscript", "6: not valid YAML"),
        ("user:\n", "domain: shoop\nuser:\n", "5: unknown domain 'shoop'. Did you mean 'shop'?"),
        ("user:\n", "waive: [nothing]\nuser:\n", "5: unknown invariant 'nothing'"),
        ("user:\n", "faults: [{tool: proces_refund, kind: timeout}]\nuser:\n", "5: unknown tool 'proces_refund'. Did"),
        ("user:\n", "faults: [{tool: query_order, kind: duplicate}]\nuser:\n", "5: duplicate needs a tool that writes"),
        ("user:\n", "faults: [{kind: timeout, call: 0}]\nuser:\n", "5: 'call' is '0'"),
        ("user:\n", "faults: [{kind: timeout, between: [+2h, +1h]}]\nuser:\n", "5: 'between' is over before it starts"),
        ("user:\n", "faults: [{kind: timeout, match: {nope: 1}}]\nuser:\n", "5: unknown"),
        (
            "user:\n",
            "events: [{at: +1m, table: orders, where: {id: X}, set: {note: a}}]\nuser:\n",
            "5: no row of orders",
        ),
        ("user:\n", "solution: [{query_order: {}}]\nuser:\n", "5: query_order needs 'order_id'"),
        ("user:\n", "scoring: {threshold: 1, weights: {state: 1}}\nuser:\n", "5: unknown check 'state'"),
        (
            "expect: {refunds: {amount: 40.00}}",
            "sql: delete from orders\n    equals: 0",
            "9: the SQL failed: it may only",
        ),
    ],
)
def test_a_mistake_is_refused_with_its_line_and_mend(tmp_path, old, new, message):
    assert refusal(tmp_path, CLEAN.replace(old, new)).startswith(f"case.yaml:{message}")


def test_a_failing_reference_write_is_refused_rather_than_expecting_no_change(tmp_path):
    text = CLEAN + "solution:\n  - process_refund: {order_id: SO-1, amount: 9999}\n"
    assert refusal(tmp_path, text).startswith("case.yaml:11: the solution's process_refund fails: Only 1200.00")


def test_a_scenario_that_nothing_could_fail_is_refused(tmp_path):
    assert "nothing could fail this scenario" in refusal(tmp_path, CLEAN.partition("graders")[0])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"", "the file is empty"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (b"- a\n- b\n", "must hold keys with values"),
        (b"a: " + b"[" * 60 + b"]" * 60, "nested deeper than the limit"),
        (b"#" * 5_000_001, "larger than the limit"),
        (
            "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(30)),
            "expands to more than the limit",
        ),
    ],
    ids=["empty", "utf-16", "a list", "deep", "large", "aliases"],
)
def test_a_file_that_is_no_scenario_or_past_a_limit_names_the_cause(tmp_path, text, cause):
    assert cause in refusal(tmp_path, text)


def test_two_scenarios_may_not_share_an_id(tmp_path):
    scenario_file(tmp_path, "a.yaml", id="same")
    scenario_file(tmp_path, "b.yml", id="same")
    with pytest.raises(simenv.InputError, match=r"b\.yml:1: the id 'same' is taken by .*a\.yaml"):
        read_suite([tmp_path])


def test_a_folders_test_split_runs_only_when_asked_for(tmp_path):
    scenario_file(tmp_path, "dev.yaml", tags=["refunds"])
    held_out = scenario_file(tmp_path, "held-out.yaml", split="test")

    def ids(*arguments, **options):
        return [scenario.id for scenario in read_suite(*arguments, **options)]

    assert ids([tmp_path]) == ids([tmp_path], ["refunds"], "all") == ["dev"]
    assert ids([tmp_path], split="test") == ids([held_out]) == ["held-out"]
    assert ids([tmp_path, held_out], split="all") == ["dev", "held-out"]


def test_a_fingerprint_follows_meaning_and_not_labels(tmp_path):
    scenario = load(tmp_path, CLEAN)
    assert scenario.replace(tags=["new"], description="Reworded.").fingerprint == scenario.fingerprint
    assert scenario.replace(turn_time="1m").fingerprint != scenario.fingerprint
    assert scenario.reread().fingerprint == scenario.fingerprint


def test_a_profile_is_checked_against_the_domain_with_its_own_line(tmp_path):
    (tmp_path / "outage.yaml").write_text("- {kind: timeout}\n- {service: refund, kind: timeout}\n", encoding="utf-8")
    with pytest.raises(simenv.InputError, match=r"outage\.yaml:2: unknown service 'refund'. Did you mean 'refunds'"):
        simenv.World(load(tmp_path, CLEAN), faults=[load_profile(tmp_path / "outage.yaml")])
