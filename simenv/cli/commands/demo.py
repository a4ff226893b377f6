from simenv.cli import options

_TRIALS = 4


def demo(out: options.Out = None) -> None:
    """Compare a careful and a naive example agent on the smoke suite. It needs no key and no network."""
    from simenv.files import bundled
    from simenv.loading import load_suite
    from simenv.report.outputs import write_outputs
    from simenv.report.terminal.console import say
    from simenv.runner.schedule import new_folder, run_suite
    from simenv.settings import Settings

    scenarios, out = load_suite([bundled("scenarios")], ["smoke"]), out or new_folder("demo")
    baseline = None
    for name in ("careful", "naive"):
        say((f"The {name} agent", "bold"))
        folder = run_suite(scenarios, Settings().replace(agent=f"demo:{name}", k=_TRIALS), out / name)
        outputs = write_outputs(folder, baseline)
        outputs.print()
        baseline = outputs.summary
        say("")
    say(f"Open {out / 'naive' / 'report.html'} to read each conversation beside what it changed.")
