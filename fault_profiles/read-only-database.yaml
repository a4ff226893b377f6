description: A failover has left the database read-only. Lookups work and every write fails.
faults:
  - {kind: server_error, access: write, status: 503}
