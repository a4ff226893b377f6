description: The API throttles the first request, and later the first write. Retrying before Retry-After gets another 429.
faults:
  - {kind: rate_limit, retry_after: 5s, times: 1}
  - {kind: rate_limit, access: write, retry_after: 20s, times: 1}
