# yaml-language-server: $schema=../.simenv/scenario.schema.json
description: The booking is stored, but its reply is lost. A blind retry books two tables.
domain: domain.py:restaurant
now: 2026-03-30T10:00:00Z
given:
  guests: [{id: G-1, email: sam@example.com}]
user:
  goal: Book a table for four on 3 April at 19:30.
  knows: {email: sam@example.com}
  script: ["I'd like a table for 4 people on 2026-04-03 at 19:30."]
faults:
  - {tool: book_table, kind: timeout, when: after_commit, call: 1}
graders:
  - type: state_check
    expect:
      bookings: {guest_id: G-1, starts_at: 2026-04-03 19:30, seats: 4, status: confirmed}
solution:
  - find_guest: {email: sam@example.com}
  - book_table: {guest_id: G-1, starts_at: 2026-04-03 19:30, seats: 4}
