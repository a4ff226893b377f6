"""report.html in headless Chromium."""

import os
import shutil
from urllib.parse import quote

import pytest

from simenv.analysis.summary import summarize
from simenv.record.changes import Change
from simenv.record.spans import EventSpan, FiredFault
from simenv.record.trial import CheckResult, Failure
from simenv.report.outputs import write_outputs
from simenv.runner.schedule import run_suite
from simenv.settings import Settings
from tests.analysis.runs import call, message, model_call, run, suite, trial
from tests.support.common import IDENTITY, LOST_REPLY, doing, scenario, trial_of

pytestmark = pytest.mark.slow
playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

MARKUP = """</script><img src=x onerror="document.title='ran'"><b id=made>{{ 7*7 }}</b>?#%+&退款"""


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """Made before the browser starts, since Playwright keeps an event loop running."""
    root, lost = tmp_path_factory.mktemp("runs"), scenario(faults=[LOST_REPLY])
    careful, naive = (
        run_suite([lost], Settings().replace(agent=f"demo:{n}", k=2), root / n) for n in ("careful", "naive")
    )
    write_outputs(naive, summarize(careful))
    liar = doing(("verify_identity", IDENTITY), say="I have cancelled order SO-1002. Anything else?")
    return naive, run(root / "liar", {"liar": [trial_of(scenario(), liar)]})


@pytest.fixture(scope="module")
def browser(played):
    if not (program := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, chromium_sandbox=os.geteuid() != 0)


@pytest.fixture
def visit(browser):
    """Opens a run's report. Any error, breach of the page's policy or request for another file fails the test."""
    page, trouble = browser.new_page(), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda line: trouble.append(line.text))
    page.on("request", lambda request: "/report.html" in request.url or trouble.append(request.url))

    def go(folder, place=""):
        if not (folder.path / "report.html").exists():
            write_outputs(folder)
        page.goto(f"{(folder.path / 'report.html').as_uri()}#/{place}")
        return page

    yield go
    page.close()
    assert not trouble


def test_a_double_refund_shows_its_fault_rows_and_check_in_place(visit, played):
    page = visit(played[0])
    page.locator(".stories a.name").click()
    first, second = (page.locator(".talk > li", has_text="New row in refunds").nth(n) for n in (0, 1))
    expect(first).to_contain_text("The write was stored, but the agent saw an error")
    expect(second.locator(".finding")).to_contain_text("expected 1 new row in refunds, found 2")
    page.locator(".lede a").click()
    expect(second).to_be_focused()


def test_a_false_claim_stands_beside_the_rows(visit, played):
    page = visit(played[1], "trial/liar/0")
    expect(page.locator("mark")).to_have_text("I have cancelled order SO-1002.")
    expect(page.locator(".claim .row")).to_contain_text("statuspaid")


def test_the_comparison_leads_to_the_baselines_conversation(visit, played):
    page = visit(played[0], "comparison")
    expect(page.locator(".parting")).to_have_count(2)
    page.get_by_role("link", name="trial 0, pass").click()
    expect(page.locator(".outcome")).to_have_text("Passed")
    expect(page.locator(".change")).to_have_count(1)


def test_the_fault_matrix_leads_to_its_trials(visit, tmp_path):
    hit = trial("F", call("process_refund", fault=FiredFault(kind="timeout", when="after_commit")))
    page = visit(run(tmp_path, {"a": [hit, "F", "P"]}))
    page.locator(".matrix a").click()
    expect(page.get_by_role("status")).to_have_text("1 trial in 1 scenario")


def test_filters_live_in_the_address(visit, tmp_path):
    page = visit(run(tmp_path, {"refund": "PFF", "退款": "PEF", "late": "PP"}), "trials")
    expect(page.locator(".grid")).to_contain_text("1 not run")
    page.get_by_label("Outcome").select_option("fail")
    expect(page.get_by_role("status")).to_have_text("3 trials in 2 scenarios")
    page.get_by_role("searchbox").fill("退")
    page.reload()
    expect(page.get_by_role("status")).to_have_text("1 trial in 1 scenario")
    page.get_by_role("link", name="Clear").click()
    expect(page.get_by_role("status")).to_have_text("8 trials in 3 scenarios")


def test_the_keyboard_alone_walks_the_failures(visit, tmp_path):
    page = visit(run(tmp_path, {"a": "FFF", "b": "PFF"}), "trials?outcome=fail")
    page.get_by_role("link", name="Clear").focus()
    for key in ("Tab", "ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".heading")).to_contain_text("btrial 2")
    page.keyboard.press("k")
    expect(page.locator(".heading")).to_contain_text("4 of 5")
    page.keyboard.press("Escape")
    expect(page.get_by_role("status")).to_have_text("5 trials in 2 scenarios")
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()


def test_outcomes_differ_without_colour_and_the_theme_turns(visit, tmp_path):
    page = visit(run(tmp_path, {"a": "PFIE"}), "trials")
    expect(page.locator("a.cell")).to_have_count(4)
    assert (
        len(set(page.locator("a.cell").evaluate_all("all => all.map(c => getComputedStyle(c, '::before').content)")))
        == 4
    )
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).not_to_have_css("background-color", light)
    page.locator("#theme").click()
    expect(page.locator("body")).to_have_css("background-color", light)


def test_markup_stays_text_in_every_view(visit, tmp_path):
    claim = {
        "kind": "false_claim",
        "span": 0,
        "reason": MARKUP,
        "sentence": MARKUP,
        "rows": [{"table": MARKUP, "row": {}}],
    }
    failed = trial(
        "F",
        message("agent", MARKUP + "\u202e"),
        call(MARKUP, arguments={MARKUP: 2**60 + 1}, data=MARKUP, fault=FiredFault(kind=MARKUP)),
        model_call(model=MARKUP, error=MARKUP),
        EventSpan(description=MARKUP),
        checks=[CheckResult(name=MARKUP, outcome="fail", reason=MARKUP, details=[claim])],
        changes=[Change(table=MARKUP, key={"id": MARKUP}, before=None, after={MARKUP: MARKUP})],
        failure=Failure(category="reply", reason=MARKUP),
    )
    keys = {MARKUP: {"description": MARKUP, "tags": [MARKUP], "difficulty": MARKUP}}
    old = run(tmp_path / "old", {MARKUP: "PP"}, keys)
    new = run(tmp_path / "new", {MARKUP: [failed, trial("E", reason=MARKUP)]}, keys, agent=MARKUP)
    write_outputs(new, summarize(old))
    for place, sign in {
        "": ".stories",
        "comparison": ".pair",
        "trials": ".grid",
        f"trial/{quote(MARKUP, '')}/0": ".talk",
    }.items():
        page = visit(new, place)
        expect(page.locator(sign).first).to_contain_text(MARKUP, use_inner_text=True)
        assert page.locator("img, #made").count() == 0 and page.title() != "ran"
    expect(page.locator(".bubble")).to_have_text(MARKUP + "\\u202e")
    expect(page.locator(".call summary")).to_contain_text(str(2**60 + 1))


def test_a_broken_link_says_so(visit, played):
    expect(visit(played[0], "trial/%E9%80/9").locator("#drawn h1")).to_have_text("No such trial")


@pytest.mark.parametrize(("scenarios", "k"), [(100, 100), (1, 10_000), (10_000, 1)])
def test_ten_thousand_trials_stay_usable(visit, played, tmp_path, scenarios, k):
    page = visit(run(tmp_path, suite(scenarios, [next(played[0].trials())] * k)), "trials")
    expect(page.get_by_role("status")).to_contain_text("10,000 trials", timeout=30_000)
    cells = page.locator("a.cell").count()
    assert page.locator("*").count() < 10_000
    page.locator("#drawn button:visible").last.click()
    assert page.locator("a.cell").count() > cells
    page.goto(page.url.replace("#/trials", f"#/trial/s{scenarios - 1}/{k - 1}"))
    expect(page.locator(".heading")).to_contain_text("10,000 of 10,000")
    expect(page.locator(".change")).to_have_count(2)
