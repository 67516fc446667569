"""A date as the years that it allows."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class YearRange:
    """The years from `low` to `high`, both included. One end may be open (None)."""

    low: int | None
    high: int | None

    def __post_init__(self) -> None:
        if self.low is None and self.high is None:
            raise ValueError("A range needs at least one end; an undated charter has no range.")
        if self.low is not None and self.high is not None and self.low > self.high:
            raise ValueError(f"The range {self.low}-{self.high} ends before it starts.")

    @classmethod
    def of(cls, low: int | None, high: int | None) -> "YearRange | None":
        """The range with these ends, or None where both are missing."""
        return None if low is None and high is None else cls(low, high)

    @property
    def closed(self) -> bool:
        return self.low is not None and self.high is not None

    @property
    def ends(self) -> tuple[int, int]:
        """Both ends of a closed range."""
        if self.low is None or self.high is None:
            raise ValueError(f"The range '{self}' is open at one end.")
        return self.low, self.high

    @property
    def middle(self) -> float:
        return sum(self.ends) / 2

    def __contains__(self, year: float) -> bool:
        return (self.low is None or self.low <= year) and (self.high is None or year <= self.high)

    def __str__(self) -> str:
        if self.low is None:
            return f"not after {self.high}"
        if self.high is None:
            return f"not before {self.low}"
        return str(self.low) if self.low == self.high else f"{self.low}\N{EN DASH}{self.high}"


@dataclass(frozen=True, slots=True)
class YearEstimate:
    """A median, and the ends of its 90% interval. Either end may be open (None)."""

    year: int
    low: int | None
    high: int | None
    too_uncertain: bool = False

    @property
    def interval(self) -> YearRange | None:
        return YearRange.of(self.low, self.high)

    @property
    def likely(self) -> str:
        """The interval in words."""
        if self.low is None:
            return "any year" if self.high is None else f"{self.high} or earlier"
        return f"{self.low} or later" if self.high is None else str(self.interval)

    def allows(self, year: float) -> bool:
        return self.interval is None or year in self.interval

    def __str__(self) -> str:
        if self.too_uncertain:
            return "Too uncertain to date"
        return f"Estimated {self.year}: probably {self.likely}"
