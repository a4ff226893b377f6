description: A retrying proxy delivers every write twice. Only an idempotency key makes that harmless.
faults:
  - {kind: duplicate}
