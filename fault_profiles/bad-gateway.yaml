description: A proxy in trouble answers 502, or sends an HTML page or half of the JSON once the service has done the work.
faults:
  - {kind: server_error, status: 502, probability: 0.15}
  - {kind: malformed, style: html, probability: 0.15}
  - {kind: malformed, style: truncated, probability: 0.1}
