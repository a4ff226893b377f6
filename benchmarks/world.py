"""What a world costs at 1,000 and 1,000,000 rows, against a bare SQLModel read by primary key."""

import copy
from datetime import UTC, datetime
from decimal import Decimal
from functools import partial

from sqlmodel import Session, create_engine

from benchmarks._timing import cpu_ms
from simenv import Scenario, World
from simenv.domains.shop import shop
from simenv.domains.shop.tables import Customer, Order, OrderStatus
from simenv.loading import validated
from simenv.record.trial import End
from simenv.runner.trial import conclude
from tests.support.common import BROKEN_MUG, IDENTITY, REFUND

THEN = datetime(2026, 1, 1, tzinfo=UTC)


def scenario_on(rows):
    def populate(seeder):
        customer = {"name": "A B", "zip": "10001", "phone": "", "address": "", "created_at": THEN}
        order = {"status": OrderStatus.PAID, "total": Decimal(9), "shipping_address": "", "placed_at": THEN}
        numbers = range(rows // 2)
        seeder.insert(Customer, (customer | {"id": f"B{n}", "email": f"{n}@example.net"} for n in numbers))
        seeder.insert(Order, (order | {"id": f"O{n}", "customer_id": f"B{n}"} for n in numbers))

    domain = copy.copy(shop)
    domain.background(populate)
    scenario = Scenario.read(BROKEN_MUG)
    scenario.derive("domain", lambda: domain, ("domain",))
    return validated(scenario)


def trial(scenario, calls=()):
    with World(scenario) as world:
        for call in calls:
            world.call(*call)
        try:
            conclude(world, End(reason="finished")).send(None)  # with no judge it never waits
        except StopIteration as done:
            return done.value


def main():
    small, large = scenario_on(1_000), scenario_on(1_000_000)
    solved = [("verify_identity", IDENTITY), ("process_refund", REFUND)]
    assert (trial(large).outcome, trial(large, solved).outcome) == ("fail", "pass")
    with World(small) as world:
        engine = create_engine(f"sqlite:///{world.stage.background.path}")

        def bare_read():
            with Session(engine) as session:
                return session.get(Order, "O7")

        assert bare_read()
        actions = {
            "bare SQLModel read by primary key": bare_read,
            "open, grade, close at 1,000 rows": partial(trial, small),
            "open, grade, close at 1,000,000 rows": partial(trial, large),
            "the same with a refund at 1,000 rows": partial(trial, small, solved),
            "the same with a refund at 1,000,000 rows": partial(trial, large, solved),
            "query_order through World.call": partial(world.call, "query_order", {"order_id": "SO-1001"}),
            "list_orders through World.call": partial(world.call, "list_orders", {"customer_id": "C-1"}),
        }
        times = cpu_ms(*actions.values(), calls=100)
    for name, cost in zip(actions, times, strict=True):
        print(f"{name:42} {cost:6.3f} ms  {cost / times[0]:5.2f} bare reads")
    print(f"1,000,000 rows against 1,000: {times[2] / times[1]:.2f} times, and {times[4] / times[3]:.2f} with a refund")


if __name__ == "__main__":
    main()
