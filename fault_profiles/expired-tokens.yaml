description: Credentials are being rotated, so the first call of each tool gets a 401.
faults:
  - {kind: auth_expired, call: 1}
