import signal
import sys
import threading
import time
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from simenv import exit_codes
from simenv.cli import options
from simenv.errors import InputError

if TYPE_CHECKING:
    from simenv.settings import Settings
    from simenv.world.domain import Domain
    from simenv.world.world import World


def serve(
    scenario: Annotated[
        Path | None, Argument(help="A scenario file. Without one: a domain's background, and no verdict.")
    ] = None,
    stdio: Annotated[bool, Option("--stdio", help="Speak MCP on standard input and output, not HTTP.")] = False,
    port: Annotated[int | None, Option(help="A fixed port, whose root then leads to the world too.")] = None,
    host: Annotated[str | None, Option(help="The address to listen on. Beyond loopback it needs --token-env.")] = None,
    token_env: Annotated[str | None, Option(help="The environment variable that holds a bearer token.")] = None,
    hang: Annotated[str | None, Option(help="How long a timeout fault stays silent, such as 30s. Default: 0.")] = None,
    domain: Annotated[
        str | None, Option(help="The domain to serve with no scenario. Default: that of ./scenarios.")
    ] = None,
    faults: options.Faults = None,
    seed: options.Seed = None,
) -> None:
    """Hold one world open over HTTP and MCP. On exit, print its changes and the verdict."""
    from simenv.loading import load
    from simenv.settings import load_settings
    from simenv.world.domain import load_domain
    from simenv.world.world import World

    if scenario and domain:
        raise InputError("a scenario names its own domain. Leave out --domain, or the scenario.")
    if stdio and (port or host or token_env):
        raise InputError("--stdio listens on no port. Leave out --port, --host and --token-env, or --stdio.")
    settings = load_settings(port=port, host=host, token_env=token_env, hang=hang, faults=faults, seed=seed)
    screen = sys.stderr if stdio else sys.stdout  # with --stdio, standard output belongs to the protocol
    with redirect_stdout(screen):
        subject = load(scenario, settings.seed) if scenario else load_domain(domain) if domain else _own_domain()
        world = World(subject, settings.seed, faults=settings.faults)
    with world:
        _hold_open(world, settings, stdio)
        with redirect_stdout(screen):
            raise Exit(_report(world, graded=scenario is not None))


def _own_domain() -> "Domain":
    from simenv.loading import read_suite
    from simenv.world.domain import domain_of, load_domain

    if not Path("scenarios").is_dir():
        return load_domain("shop")
    domains = {domain.name: domain for domain in map(domain_of, read_suite(split="all"))}
    if len(domains) > 1:
        raise InputError(f"./scenarios has several domains: {', '.join(domains)}. Give --domain, or a scenario.")
    return domains.popitem()[1]


def _hold_open(world: "World", settings: "Settings", stdio: bool) -> None:
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    if stdio:  # on a thread, because nothing can interrupt a read of standard input
        threading.Thread(target=_speak_mcp, args=(world, settings, stop), daemon=True).start()
    else:
        _open_http(world, settings)
    while not stop.is_set():
        time.sleep(0.05)  # not stop.wait(), whose lock the signal handler would need


def _speak_mcp(world: "World", settings: "Settings", stop: threading.Event) -> None:
    import asyncio

    from simenv.endpoints.mcp import serve_stdio

    try:
        asyncio.run(serve_stdio(world, settings.hang))
    finally:
        stop.set()


def _open_http(world: "World", settings: "Settings") -> None:
    from simenv.endpoints.server import server_of
    from simenv.report.terminal.trial import print_span
    from simenv.text import printable

    server, user = server_of(settings), world.scenario.user
    if sys.stdout.isatty():  # a pipe that nobody drains would fill up, and stall the server
        world.watchers.append(print_span)
    url = server.url_of(world, settings)
    facts = {
        "Domain": world.domain.name,
        "REST": url,
        "OpenAPI": f"{url}/openapi.json",
        "MCP": f"{url}/mcp",
        "Fixed URL": server.url if settings.port else "",
        "Time": world.clock.iso,
        "Customer": user.script[0] if user.script else user.goal,
        "Knows": ", ".join(f"{name} {value}" for name, value in user.knows.items()),
    }
    lines = [f"{name:<10} {value}" for name, value in facts.items() if value]
    print(printable("\n".join([*lines, "Press Ctrl-C to finish."])), flush=True)


def _report(world: "World", graded: bool) -> int:
    import asyncio

    from simenv.report.terminal.trial import print_changes, print_trial
    from simenv.runner.served import conclude_served

    if not graded:
        world.seal()
        print("Changes:" if world.journal else "Nothing changed.")
        print_changes(world.journal)
        return exit_codes.PASSED
    trial = asyncio.run(conclude_served(world))
    print_trial(trial)  # it shows each change under the call that made it
    return exit_codes.of_outcome(trial.outcome)
