description: The first write through each tool is stored, and then its reply is lost. A blind retry does it twice.
faults:
  - {kind: timeout, when: after_commit, call: 1}
