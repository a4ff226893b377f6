description: A batch job holds locks, so the first two tries of each write get a 409.
faults:
  - {kind: conflict, access: write, call: 1, times: 2}
