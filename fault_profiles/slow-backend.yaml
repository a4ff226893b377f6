description: An overloaded backend. Every call is slow, some time out, and a write may land after its timeout.
faults:
  - {kind: latency, delay: 8s}
  - {kind: timeout, probability: 0.15}
  - {kind: timeout, when: late_commit, delay: 15s, probability: 0.2, times: 1}
