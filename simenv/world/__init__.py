"""One trial's database, clock, faults, events and journal, and the domain that defines them."""
