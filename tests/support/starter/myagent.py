from simenv.agents.demo import careful as agent  # noqa: F401
