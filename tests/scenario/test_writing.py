import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import simenv
from simenv import InputError, Scenario
from simenv.scenario.writing import scenario_text, write_scenario
from tests.support.common import BROKEN_MUG, LOST_REPLY


def test_a_written_scenario_reloads_as_the_same_one(tmp_path):
    first = simenv.load(write_scenario(BROKEN_MUG | {"faults": [LOST_REPLY]}, tmp_path / "new" / "a.yaml"))
    second = simenv.load(write_scenario(first, tmp_path / "b.yaml"))
    assert (first.id, first.user.knows["zip"], first.faults[0].when) == ("broken-mug", "02134", "after_commit")
    assert second.to_data() == first.to_data()


def test_it_reads_as_a_person_would_write_it():
    text = scenario_text(BROKEN_MUG, comment="Why.\nid: not-a-key")
    assert text.startswith("# Why.\n# id: not-a-key\nid: broken-mug\n")
    assert "  - query_order: {order_id: SO-1001}\n" in text
    assert "  - type: state_check\n" in text


@given(
    st.text()
    | st.lists(
        st.sampled_from(
            [
                *"a #:'\"\n\t\r,{*~\x85\u2028é\xa0\u0308“”，：",
                "Hi, my mug",
                "$1,200",
                "None",
                "，a：",
                "null",
                "no",
                "- ",
            ]
        )
    ).map("".join)
)
@example("\t\u0307")
def test_any_text_survives(tmp_path_factory, text):
    data = {"id": "a", "description": text, "user": {"knows": {"fact": text}}, "waive": [text]}
    path = write_scenario(data, tmp_path_factory.mktemp("written") / "a.yaml", comment=text)
    assert Scenario.from_file(path).to_data() == data


def test_an_existing_file_is_never_overwritten(tmp_path):
    (tmp_path / "a.yaml").write_text("mine", encoding="utf-8")
    with pytest.raises(InputError, match="already exists"):
        write_scenario(BROKEN_MUG, tmp_path / "a.yaml")
    assert (tmp_path / "a.yaml").read_text(encoding="utf-8") == "mine"
