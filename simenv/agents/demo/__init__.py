"""Two rule-based agents for the shop. They see only the Turn, and keep no memory but its messages."""

from simenv.agents.demo.careful_agent import careful
from simenv.agents.demo.naive_agent import naive

__all__ = ["careful", "naive"]
