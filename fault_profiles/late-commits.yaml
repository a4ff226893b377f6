description: A write times out in a queue and lands 20 seconds later, after an agent that checks has seen nothing.
faults:
  - {kind: timeout, when: late_commit, delay: 20s, call: 1}
