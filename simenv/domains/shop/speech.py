"""How the shop's effects are spoken of."""
