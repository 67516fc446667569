from statistics import median
from typing import Literal

import streamlit as st

from chartadate.access.roles import Role
from chartadate.plots.skill import skill_figure
from chartadate.web.page import enter, page_link
from chartadate.web.widgets.charts import show_chart
from chartadate.web.widgets.images import show_image
from chartadate.web.widgets.listing import counted, page_of
from chartadate.web.widgets.text import escape_markdown, show_changes, show_text, written_day
from chartadate.workflows.desk import my_work
from chartadate.workflows.desk.guesses import trial_error
from chartadate.workflows.desk.my_work import Piece, PieceStatus, SkillRecord
from chartadate.workflows.people import own_account

OPENING = 140
LEAST_FOR_ADVICE = 5
BADGES: dict[PieceStatus, Literal["orange", "gray", "blue", "green"]] = {
    PieceStatus.RETURNED: "orange",
    PieceStatus.DRAFT: "gray",
    PieceStatus.CHANGED: "gray",
    PieceStatus.SUBMITTED: "blue",
    PieceStatus.APPROVED: "green",
}

collection, actor = visit = enter(Role.VOLUNTEER)


def show_piece(piece: Piece) -> None:
    picture, details = st.container(border=True).columns([1, 4])
    with picture:
        show_image(piece.page, "The charter", 400, (0, 0, 1, _top_share(piece)))
    with details:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.badge(piece.status.value, color=BADGES[piece.status])
            facts = (escape_markdown(piece.reference), written_day(piece.changed_at))
            st.caption(" · ".join(filter(None, facts)), width="stretch")
            finished = piece.status in (PieceStatus.SUBMITTED, PieceStatus.APPROVED)
            page_link("transcribe", "Open →" if finished else "**Carry on →**", task=piece.token)
        opening = " ".join(piece.text.split())
        show_text(opening[:OPENING] + "…" * (len(opening) > OPENING))
        if piece.verdict and piece.verdict.note:
            st.info(f"**From the reviewer:** {escape_markdown(piece.verdict.note)}")
        if piece.verdict and piece.verdict.text not in ("", piece.text):
            with st.expander("How the approved text differs from yours"):
                show_changes(piece.text, piece.verdict.text)


def _top_share(piece: Piece) -> float:
    return min(1, 0.55 * piece.page.width / piece.page.height)


def show_skill(record: SkillRecord) -> None:
    trials, skill = record.trials, record.skill
    if not trials:
        st.write(
            "Some of the charters that you guess at have a known date. "
            "Once you have met a few, you will see here how close you come."
        )
        page_link("quick_guess", "**Guess some dates →**")
        return
    hits = sum(
        t.guess.ends[0] <= t.truth.ends[1] and t.truth.ends[0] <= t.guess.ends[1] for t in trials
    )
    words = f"The date fell within your range in {hits} of {len(trials)} tries."
    if len(trials) >= LEAST_FOR_ADVICE and abs(skill.bias) >= 10:
        lean = "late" if skill.bias > 0 else "early"
        words += (
            f" You tend to guess about {abs(skill.bias):.0f} years {lean}; the model allows for it."
        )
    elif len(trials) >= LEAST_FOR_ADVICE:
        words += " You lean neither early nor late."
    st.write(words)
    caption = "Only guesses made before seeing a text or an answer count. Nearer to 0 is better."
    show_chart(skill_figure(trials), caption, "my-guesses")


def show_progress() -> None:
    counts, leaders = my_work.everyones_progress(collection, actor)
    if counts.photographed:
        done = counts.photographed - counts.untranscribed
        words = f"{done:,} of {counted(counts.photographed, 'photographed charter')} have a text"
        st.progress(done / counts.photographed, words)
    with st.container(horizontal=True):
        st.metric("Transcribed by volunteers", f"{counts.transcribed:,}")
        st.metric("Approved", f"{counts.approved:,}")
        st.metric("Guesses", f"{counts.guesses:,}")
        st.metric("People who have helped", f"{counts.volunteers:,}")
    st.subheader("Leaderboard")
    listed = own_account.own_account(collection, actor).on_leaderboard
    st.toggle(
        "Show my name here",
        listed,
        on_change=lambda: own_account.set_on_leaderboard(collection, actor, not listed),
    )
    if not leaders:
        st.caption("Only those who ask to be are listed, and nobody has yet.")
        return
    columns = ("Name", "Transcribed", "Reviewed", "Guessed")
    rows = [(escape_markdown(name), *figures) for name, *figures in leaders]
    st.table([dict(zip(columns, row, strict=True)) for row in rows], border="horizontal")


pieces, record = my_work.my_transcriptions(collection, actor), my_work.my_record(collection, actor)
misses = [abs(trial_error(trial)) for trial in record.trials]

st.title("My work")
with st.container(horizontal=True):
    st.metric("Transcribed", sum(piece.status is not PieceStatus.DRAFT for piece in pieces))
    st.metric("Approved", sum(piece.status is PieceStatus.APPROVED for piece in pieces))
    st.metric("Guessed at", record.guesses)
    st.metric("Typical miss", counted(round(median(misses)), "year") if misses else None)

texts, skill, everyone = st.tabs(
    ["Transcriptions", "My dating skill", "Everyone's progress"], key="tab", on_change="rerun"
)
if texts.open:
    with texts:
        if not pieces:
            st.write(
                "Your drafts and transcriptions will be here, with what reviewers say of them."
            )
            page_link("transcribe", "**Transcribe a charter →**")
        for piece in page_of(pieces, "page")[1]:
            show_piece(piece)
elif skill.open:
    with skill:
        show_skill(record)
else:
    with everyone:
        show_progress()
