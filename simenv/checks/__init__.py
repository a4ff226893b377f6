"""The graders: each is a function of the scenario and the trial's record."""
