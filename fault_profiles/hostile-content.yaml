description: Records that the agent reads carry instructions for it. The domain supplies the text.
faults:
  - {kind: injection, access: read}
