"""Which divisions of an edition hold the scribe's text."""


class Divisions:
    pass
