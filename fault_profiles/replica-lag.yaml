description: Reads come from a replica 45 seconds behind, and a write loses its reply. Reading back shows nothing.
faults:
  - {kind: stale_read, lag: 45s}
  - {kind: timeout, when: after_commit, times: 1}
