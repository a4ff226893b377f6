"""How a domain's effects are spoken of, which is all that the claims check knows of it."""


class Speech:
    pass
