"""What makes two runs less than comparable."""

from collections.abc import Iterator, Sequence

from simenv.analysis.summary import Summary
from simenv.settings import Role
from simenv.words import counted, listed

_BEHAVIOUR = ("use", "base_url", "api", "prompt", "params")
_LIMITS = ("max_turns", "max_steps", "turn_timeout", "trial_timeout")


def is_comparable(scenario: str, *runs: Summary) -> bool:
    """Every run planned trials of it, and it was not edited between them."""
    results = [run.scenarios.get(scenario) for run in runs]
    fingerprints = {result.fingerprint if result and result.tally.planned else None for result in results}
    return len(fingerprints) == 1 and None not in fingerprints


def caveats(old: Summary, new: Summary) -> list[str]:
    return [*_left_out(old, new), *_other_conditions(old, new), *_open_trials(old, new)]


def _left_out(old: Summary, new: Summary) -> Iterator[str]:
    before, after = ([name for name, result in run.scenarios.items() if result.tally.planned] for run in (old, new))
    both = set(before) & set(after)
    left_out = {
        "edited since the baseline": [name for name in after if name in both and not is_comparable(name, old, new)],
        "only in the baseline": [name for name in before if name not in both],
        "only in the candidate": [name for name in after if name not in both],
    }
    for why, names in left_out.items():
        if names:
            yield f"{counted(len(names), 'scenario')} {why}, and not compared: {listed(names)}"


def _other_conditions(old: Summary, new: Summary) -> Iterator[str]:
    before, after = old.settings, new.settings
    blame = "so a difference may not be the agent's"
    if change := _role_change([before.user], [after.user]):
        yield f"the customer simulator changed ({change}), {blame}"
    if change := _role_change(before.judge, after.judge):
        yield f"the judge changed ({change}), {blame}"
    if before.seed != after.seed:
        yield f"the seed changed ({before.seed} -> {after.seed}), so the data and the fault draws differ"
    if old.added_faults != new.added_faults:
        names = [", ".join(settings.faults) or "none" for settings in (before, after)]
        yield f"the added faults changed ({' -> '.join(dict.fromkeys(names))}), {blame}"
    if limits := [name for name in _LIMITS if getattr(before, name) != getattr(after, name)]:
        yield f"the limits changed ({', '.join(limits)}), {blame}"
    if old.version != new.version:
        yield f"simenv changed ({old.version} -> {new.version}), and its checks may have too"


def _role_change(before: Sequence[Role], after: Sequence[Role]) -> str:
    old, new = (sorted(roles, key=lambda role: role.use) for roles in (before, after))
    names = [", ".join(role.use for role in roles) or "none" for roles in (old, new)]
    if names[0] != names[1]:
        return " -> ".join(names)
    pairs = list(zip(old, new, strict=False))
    return ", ".join(f"its {key}" for key in _BEHAVIOUR if any(getattr(a, key) != getattr(b, key) for a, b in pairs))


def _open_trials(old: Summary, new: Summary) -> Iterator[str]:
    for name, tally in (("baseline", old.tally), ("candidate", new.tally)):
        if tally.open:
            yield f"{tally.open} of the {name}'s {tally.planned} trials are open; rates here count them as not passed"
