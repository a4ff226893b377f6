import time


def cpu_ms(*actions, calls=200, rounds=15):
    """Each action's CPU per call. They take turns and the best round counts, which keeps noise out of their ratios."""
    best = [float("inf")] * len(actions)
    for _ in range(rounds):
        for index, action in enumerate(actions):
            started = time.process_time()
            for _ in range(calls):
                action()
            best[index] = min(best[index], (time.process_time() - started) * 1000 / calls)
    return best
