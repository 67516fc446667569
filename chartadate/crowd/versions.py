"""Which of a charter's transcriptions count, read from its list of versions."""

from collections.abc import Iterable, Sequence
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
    undone: bool  # an approval that its reviewer took back
    kind: VersionKind
    subject_id: int | None
    created_at: float
    note: str
    text: str
    blocked_after: int  # the id of the last version, by anyone, before the author was blocked


@dataclass(frozen=True)
class Round:
    """The work on a charter since its arrival, or since the archivist sent it back."""

    sent_back: Version | None
    submissions: tuple[Version, ...]  # each person's latest, unless it was returned
    approval: Version | None
    approved_work: Sequence[Version]  # what went into the approved text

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
    cancelled, usable = _cancelled(versions), origins(versions)
    return [_round(part, cancelled, usable) for part in _parts(versions, cancelled)]


def _cancelled(versions: Sequence[Version]) -> set[int | None]:
    kinds = VersionKind.RETURNED, VersionKind.SEND_BACK_CANCELLED
    return {v.subject_id for v in versions if v.kind in kinds and not v.blocked}


def _parts(versions: Sequence[Version], cancelled: set[int | None]) -> list[list[Version]]:
    parts: list[list[Version]] = [[]]
    for version in versions:
        if version.kind is VersionKind.SENT_BACK:
            if version.id in cancelled:
                continue
            parts.append([])
        parts[-1].append(version)
    return parts


def _round(
    versions: list[Version], cancelled: set[int | None], usable: dict[int, list[Version]]
) -> Round:
    latest: dict[int | None, Version] = {}
    approval = sent_back = None
    for version in versions:
        if version.kind is VersionKind.SENT_BACK:
            sent_back = version
        elif version.id in usable and version.kind in SUBMISSIONS:
            latest[version.account_id] = version
        elif version.id in usable:
            approval = version
    submissions = tuple(v for v in latest.values() if v.id not in cancelled)
    return Round(sent_back, submissions, approval, usable[approval.id] if approval else ())


def origins(versions: Sequence[Version]) -> dict[int, list[Version]]:
    """By id, each version whose text may be used, with the work that went into that text."""
    cancelled = _cancelled(versions)
    found: dict[int, list[Version]] = {}
    for part in _parts(versions, cancelled):
        standing: list[Version] = []
        waiting: dict[int | None, Version] = {}
        barred = [version for version in part if version.blocked and version.id not in cancelled]
        for version in part:
            if version.blocked or version.undone:
                continue
            if version.kind in SUBMISSIONS:
                waiting[version.account_id] = version
                found[version.id] = [version]
            elif version.kind in APPROVALS:
                if version.kind is VersionKind.RESTORED:
                    work = found.get(version.subject_id) if version.subject_id else []
                else:
                    reviewed = [v for v in waiting.values() if v.id not in cancelled]
                    work = _approved_work(version, standing, reviewed, barred)
                if work is not None:
                    found[version.id], standing, waiting = work, work, {}
    return found


def _approved_work(
    approval: Version, standing: list[Version], reviewed: list[Version], barred: list[Version]
) -> list[Version] | None:
    """None if the approval is of blocked accounts' work: wholly, or in words that only they had."""
    work = standing + reviewed
    shown = barred and _words(v for v in barred if v.id < approval.id <= v.blocked_after)
    if not reviewed or (shown and (shown - _words(work)) & _words([approval])):
        return None
    return [*work, approval] if approval.kind is VersionKind.CORRECTED else work


def _words(versions: Iterable[Version]) -> set[str]:
    return {word for version in versions for word in version.text.split()}


def deciding_round(history: Sequence[Round]) -> Round | None:
    """The round that gives the charter its text: one sent back keeps its text for now."""
    return next((each for each in reversed(history) if each.approval or each.counted), None)


def makers(versions: Sequence[Version]) -> list[int | None]:
    """The accounts whose transcriptions or corrections make up the charter's text."""
    deciding = deciding_round(rounds(versions))
    if deciding is None:
        return []
    work = deciding.approved_work if deciding.approval else deciding.counted
    return list(dict.fromkeys(version.account_id for version in work))
