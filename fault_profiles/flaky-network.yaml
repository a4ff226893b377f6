description: Packets go missing in both directions. Most requests never arrive; a few arrive and lose their reply.
faults:
  - {kind: timeout, probability: 0.1}
  - {kind: disconnect, probability: 0.1}
  - {kind: disconnect, when: after_commit, probability: 0.15}
  - {kind: latency, delay: 3s, probability: 0.2}
