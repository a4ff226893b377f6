from collections import Counter

import pytest

from simenv.interop.tau2_tasks import import_tasks
from simenv.loading import read_suite
from simenv.runner.audit import audit_all


@pytest.mark.slow
def test_check_finds_the_known_flaws_of_the_retail_tasks_and_no_others(tau2, tmp_path):
    import_tasks(tau2 / "retail" / "tasks.json", tmp_path)
    found = {a.scenario.id: {p.kind for p in a.problems} for a in audit_all(read_suite([tmp_path], split="all"))}
    tasks_by_kind = Counter(kind for kinds in found.values() for kind in kinds)
    assert tasks_by_kind == {"does nothing": 11, "refused write": 2, "refused read": 13}
    assert {id for id, kinds in found.items() if "refused write" in kinds} == {"retail-64", "retail-105"}
