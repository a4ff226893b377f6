description: Half of the servers run a release that renames `status` to `state`, and some of them crash.
faults:
  - {kind: schema_drift, field: status, rename: state, probability: 0.5}
  - {kind: server_error, probability: 0.1}
