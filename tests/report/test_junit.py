from xml.etree import ElementTree

from simenv.record.trial import CheckResult
from simenv.report.junit import write_junit
from tests.analysis.runs import run, trial


def test_every_planned_trial_is_a_case_and_only_a_pass_is_green(tmp_path):
    suite = ElementTree.parse(write_junit(run(tmp_path, {"a": "PFIE"}, k=5))).find("testsuite")
    assert [suite.get(name) for name in ("tests", "failures", "errors")] == ["5", "1", "3"]
    results = [[(child.tag, child.get("type")) for child in case] for case in suite]
    assert results == [
        [],
        [("failure", "unclassified")],
        *([("error", kind)] for kind in ("invalid", "error", "missing")),
    ]
    assert len({case.get("name") for case in suite}) == 5


def test_markup_and_control_characters_stay_text(tmp_path):
    text = '</failure>]]><b a="&amp;"> 退款 🙂 \x00\x1b\uffff'
    failed = trial("F", checks=[CheckResult(name="claims", outcome="fail", reason=text)])
    [case] = ElementTree.parse(write_junit(run(tmp_path, {text: [failed]}))).iter("testcase")
    shown = r'</failure>]]><b a="&amp;"> 退款 🙂 \x00\x1b\uffff'
    assert (case.get("classname"), case[0].get("message")) == (shown, f"claims: {shown}")
    assert shown in case[0].text
