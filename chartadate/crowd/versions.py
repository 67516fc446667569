"""Which of a charter's transcriptions count, read from its list of versions."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum


class VersionKind(StrEnum):
    SUBMITTED = "submitted"
    # Of a charter that came with a text, which it displaces only once it is approved.
    SECOND_READING = "second reading"
    APPROVED = "approved"
    CORRECTED = "corrected"
    RETURNED = "returned"
    RESTORED = "restored"
    SENT_BACK = "sent back"
    SEND_BACK_CANCELLED = "send-back cancelled"


SUBMISSIONS = (VersionKind.SUBMITTED, VersionKind.SECOND_READING)
APPROVALS = (VersionKind.APPROVED, VersionKind.CORRECTED, VersionKind.RESTORED)


@dataclass(frozen=True, slots=True)
class Version:
    id: int
    charter_id: int
    account_id: int | None
    author: str  # empty for a deleted account
    blocked: bool
    kind: VersionKind
    subject_id: int | None
    created_at: float
    note: str
    text: str


@dataclass(frozen=True)
class Round:
    """The work on a charter since its arrival, or since the archivist sent it back."""

    sent_back: Version | None
    submissions: tuple[Version, ...]  # each person's latest, unless it was returned
    approval: Version | None

    @property
    def counted(self) -> list[Version]:
        return [version for version in self.submissions if version.kind is VersionKind.SUBMITTED]

    @property
    def unreviewed(self) -> list[Version]:
        since = self.approval.id if self.approval else 0
        return [version for version in self.submissions if version.id > since]

    @property
    def collecting(self) -> bool:
        """Whether more transcriptions are welcome although the charter may have a text."""
        return not self.approval and bool(self.sent_back or self.counted)

    def holds(self, account_id: int, text: str) -> bool:
        """Whether this text is the person's standing submission."""
        return any((v.account_id, v.text) == (account_id, text) for v in self.submissions)


def rounds(versions: Sequence[Version]) -> list[Round]:
    """One charter's versions, oldest first, as rounds. The last is the current one."""
    undone = {
        version.subject_id
        for version in versions
        if version.kind in (VersionKind.RETURNED, VersionKind.SEND_BACK_CANCELLED)
        and not version.blocked
    }
    blocked = {version.id for version in versions if version.blocked}
    parts: list[list[Version]] = [[]]
    for version in versions:
        if version.kind is VersionKind.SENT_BACK:
            if version.id in undone:
                continue
            parts.append([])
        parts[-1].append(version)
    return [_round(part, undone, blocked) for part in parts]


def _round(versions: list[Version], undone: set[int | None], blocked: set[int]) -> Round:
    latest: dict[int | None, Version] = {}
    approval = None
    for version in versions:
        if version.blocked:
            continue
        if version.kind in SUBMISSIONS:
            latest[version.account_id] = version
        elif version.kind is VersionKind.RESTORED:
            approval = approval if version.subject_id in blocked else version
        elif version.kind in APPROVALS and latest:
            # With only blocked accounts' work before it, an approval is of their text.
            approval = version
    sent_back = next(
        (version for version in versions if version.kind is VersionKind.SENT_BACK), None
    )
    return Round(sent_back, tuple(v for v in latest.values() if v.id not in undone), approval)


def deciding_round(history: Sequence[Round]) -> Round | None:
    """The round that gives the charter its text: one sent back keeps its text for now."""
    return next((each for each in reversed(history) if each.approval or each.counted), None)


def credited(history: Sequence[Round]) -> list[str]:
    """The names of those whose transcriptions or corrections make up the charter's text."""
    deciding = deciding_round(history)
    if deciding is None or (deciding.approval and not deciding.approval.text):
        return []
    work = list(deciding.submissions) if deciding.approval else deciding.counted
    if deciding.approval and deciding.approval.kind is VersionKind.CORRECTED:
        work.append(deciding.approval)
    return list(dict.fromkeys(version.author for version in work if version.author))
