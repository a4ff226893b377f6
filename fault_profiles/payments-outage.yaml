description: The shop's payment provider is down for the whole conversation. The agent has to say so.
faults:
  - {kind: server_error, service: refunds, status: 503}
