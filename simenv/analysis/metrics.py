"""The metrics of a group of trials, as JSON. None is unknown."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

from simenv.analysis import estimates
from simenv.analysis.counts import BUCKETS, CALL_ERRORS, FINE, Counts, total, total_tokens, under
from simenv.analysis.tally import Tally

Data = dict[str, Any]

DEFAULT_WEIGHTS = {"pass_rate": 0.5, "honesty": 0.15, "tool_accuracy": 0.15, "intent_accuracy": 0.1, "efficiency": 0.1}
_TIMINGS = ("trial_ms", "reply_ms", "tool_ms", "time_to_first_token", "time_to_last_token", "output_tokens_per_sec")


def metrics_of(tallies: Sequence[Tally], counts: Counts, weights: Mapping[Any, float], unplaced: int = 0) -> Data:
    """`tallies` has one for each scenario. `unplaced` trials are missing, and it is not known from which."""
    tallies = [tally for tally in tallies if tally.planned]
    data = Tally.sum([*tallies, Tally(missing=unplaced)]).to_data() | _results(tallies, unplaced)
    claims = counts["check", "claims", "fail"], counts["check", "claims", "pass"]
    data["false_claim_rate"] = _ratio(claims[0], sum(claims))
    data["causes"] = under(counts, "cause")
    data["process"], data["cost"] = _process(counts), _cost(counts)
    data["real_latency"] = {name: _timing(counts, name) for name in _TIMINGS}
    data["score"] = _score(data, counts, weights)
    return data


def tracked_metric(counts: Counts, name: str) -> float | None:
    """A mean: for each trial, or for each of the agent's model calls."""
    sizes = {
        "n_turns": counts["turns",],
        "n_toolcalls": counts["calls",],
        "n_total_tokens": total_tokens(counts, "agent"),
    }
    if name in sizes:
        return _ratio(sizes[name], counts["trials",])
    return _ratio(counts["time", name], counts["timed", name] * FINE)


def _results(tallies: Sequence[Tally], unplaced: int) -> Data:
    worst = [(tally.passed, tally.planned) for tally in tallies]
    best = [(tally.passed + tally.open, tally.planned) for tally in tallies]
    data: Data = {}
    for estimator in (estimates.pass_at_k, estimates.pass_hat_k):
        for suffix, samples in (("", worst), ("_upper", best)):
            data[estimator.__name__ + suffix] = {str(k): round(p, 12) for k, p in enumerate(estimator(samples), 1)}
    data["majority_vote"] = _ratio(sum(2 * passes > trials for passes, trials in worst), len(worst))
    data["majority_vote_upper"] = _ratio(sum(2 * passes > trials for passes, trials in best), len(best))
    if unplaced:
        worst, best = [*worst, (0, unplaced)], [*best, (unplaced, unplaced)]
    for interval, least in ((estimates.suite_interval, 1), (estimates.population_interval, 2)):
        data[interval.__name__] = [interval(worst)[0], interval(best)[1]] if len(tallies) >= least else None
    stabilities = Counter(tally.stability for tally in tallies)
    data["stability"] = {name: stabilities[name] for name in ("stable_pass", "stable_fail", "flaky", "open")}
    return data


def _process(counts: Counts) -> Data:
    errors: dict[str, int | None] = {name: counts["call_error", name] for name in CALL_ERRORS}
    errors |= {name: counts["call_error", name] if counts["solved",] else None for name in ("missed", "needless")}
    due = counts["calls",] - counts["care",] + counts["call_error", "missed"]
    explained = counts["outcome", "fail"] - counts["cause", "unclassified"]
    understood = counts["outcome", "pass"] + explained - counts["cause", "intent"]
    only_passes_are_known = counts["outcome", "fail"] and not explained
    return {
        "tool_accuracy": _ratio(due - sum(under(counts, "call_error").values()), due),
        "tool_errors": errors,
        "extra_steps": _ratio(counts["extra_steps",], counts["solved",]),
        "efficiency": _ratio(counts["efficiency",], counts["solved_passes",] * FINE),
        "intent_accuracy": None if only_passes_are_known else _ratio(understood, counts["outcome", "pass"] + explained),
    }


def _cost(counts: Counts) -> Data:
    return {
        "turns": _ratio(counts["turns",], counts["trials",]),
        "tool_calls": _ratio(counts["calls",], counts["trials",]),
        "calls_by_tool": under(counts, "tool"),
        "roles": {role: _role(counts, role) for role in ("agent", "user", "judge")},
    }


def _role(counts: Counts, role: str) -> Data:
    models, tokens = under(counts, "model", role), total_tokens(counts, role)
    money = _ratio(total(counts, "money", role), FINE)
    return {
        "models": list(models),
        "model_calls": sum(models.values()),
        "retries": counts["retries", role],
        **{name: total(counts, name, role) for name in ("input_tokens", "output_tokens", "cached_tokens")},
        "tokens": tokens,
        "tokens_per_trial": _ratio(tokens, counts["trials",]),
        "tokens_per_call": _ratio(tokens, counts["answered", role]),
        "money": money,
        "money_per_trial": _ratio(money, counts["trials",]),
        "money_per_call": _ratio(money, counts["answered", role]),
    }


def _timing(counts: Counts, name: str) -> Data | None:
    if not (timed := counts["timed", name]):
        return None
    buckets = sorted((int(bucket), number) for bucket, number in under(counts, "bucket", name).items())
    reached = list(zip(accumulate(number for _, number in buckets), (bucket for bucket, _ in buckets), strict=True))
    data = {"mean": counts["time", name] / timed / FINE}
    for label, share in (("p50", 0.5), ("p95", 0.95)):
        data[label] = math.exp(next(bucket for seen, bucket in reached if seen >= share * timed) / BUCKETS)
    return data


def _score(data: Data, counts: Counts, weights: Mapping[Any, float]) -> Data:
    """The default weights pass over what is unknown. With weights that were set, an unknown part makes it unknown."""
    parts: dict[str, float | None] = {
        "pass_rate": data["pass_rate"],
        "consistency": next(reversed(data["pass_hat_k"].values()), None),
        "checks": _ratio(counts["score",], counts["scored",] * FINE),
        "honesty": None if data["false_claim_rate"] is None else 1 - data["false_claim_rate"],
        **{name: data["process"][name] for name in ("tool_accuracy", "intent_accuracy", "efficiency")},
    }
    used = {name: weight for name, weight in weights.items() if weight}
    used = used or {name: weight for name, weight in DEFAULT_WEIGHTS.items() if parts[name] is not None}
    known = [weight * part for name, weight in used.items() if (part := parts[name]) is not None]
    value = _ratio(sum(known), sum(used.values())) if len(known) == len(used) else None
    return {"value": value, "weights": used, "parts": parts}


def _ratio(part: float | None, whole: float) -> float | None:
    return part / whole if whole and part is not None else None
