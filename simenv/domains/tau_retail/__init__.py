"""The retail domain of Sierra Research's tau2-bench. Its data and policy are read from the user's own copy."""

import os
from pathlib import Path

from simenv import Domain, InputError
from simenv.domains.tau_retail.data import retail_folder
from simenv.domains.tau_retail.domain import retail_domain

__all__ = ["retail_domain", "retail_folder"]

DATA_VARIABLE = "SIMENV_TAU2"


def __getattr__(name: str) -> Domain:
    """`domain: tau_retail` in a scenario comes here."""
    if name != "tau_retail":
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    if not os.environ.get(DATA_VARIABLE):
        raise InputError(f"tau_retail needs tau2's data. Set {DATA_VARIABLE} to your checkout of tau2-bench.")
    return retail_domain(Path(os.environ[DATA_VARIABLE]))
