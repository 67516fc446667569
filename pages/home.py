import streamlit as st

from chartadate.access.roles import Role
from chartadate.store.charters import Page
from chartadate.web.page import enter, page_link
from chartadate.web.widgets.images import show_image
from chartadate.web.widgets.jobs import show_job
from chartadate.web.widgets.text import written_day
from chartadate.workflows.jobs import is_running
from chartadate.workflows.overview import overview, progress_and_specimen
from chartadate.workflows.permissions import sees_results

# A page, the link to it, and what it is for.
Step = tuple[str, str, str]

JOIN = ("sign_in", "Join as a volunteer", "All it takes is a name and a password.")
SIGN_IN = ("sign_in", "Sign in", "Carry on where you left off.")
TRANSCRIBE = ("transcribe", "Transcribe a charter", "Type what you can read. It saves as you go.")
GUESS = ("quick_guess", "Guess a date", "No reading needed: judge a charter by its handwriting.")
BROWSE = ("collection", "Browse the collection", "Each charter's likely date, and the reasons.")
DATE = ("date_document", "Date a document", "Bring a text or a photograph of your own.")
COMPARE = ("compare", "Compare hands", "Look for other charters by the same scribe.")
IMPORT = ("import_charters", "Import your charters", "A catalogue, photographs, or both.")
TRAIN = ("model", "Train the model", "It learns from the dated charters, and dates the rest.")
MODEL = ("model", "See how well it dates", "Its errors on charters it has not seen.")
OUTLIERS = ("outliers", "Check doubtful dates", "Where the evidence disagrees with the catalogue.")
INVITE = ("people", "Invite volunteers", "Send a link, and decide what the public can see.")

visit = enter(Role.VISITOR)
role = visit.actor.role
facts, results = overview(visit.collection), sees_results(*visit)
model, practice, (counts, specimen) = facts.model, facts.practice, progress_and_specimen(*visit)


def steps() -> list[Step]:
    desk = [TRANSCRIBE, GUESS] if counts.photographed else []
    if role is Role.VISITOR:
        return [*([] if facts.invitation_only else [JOIN]), SIGN_IN, *([BROWSE] if results else [])]
    if role is Role.VOLUNTEER:
        return [*desk, DATE, *([BROWSE] if results else [])]
    if not counts.charters:
        return [IMPORT, INVITE]
    if practice:
        return [TRANSCRIBE, BROWSE, IMPORT, MODEL, COMPARE, INVITE]
    if model is None:
        return [TRAIN, BROWSE, INVITE]
    return [BROWSE, OUTLIERS, MODEL, *([TRANSCRIBE, COMPARE] if desk else [DATE, IMPORT]), INVITE]


def show_banner(page: Page) -> None:
    """A few lines from the middle of a charter, four times as wide as high."""
    height = min(0.8 * page.width / 4 / page.height, 1)
    show_image(page, "Lines from one of the charters", 1200, (0.1, (1 - height) / 3, 0.8, height))


@st.fragment(run_every=2)
def await_charters() -> None:
    """The desk can be tried as soon as the first charters are in, before the model is."""
    if not overview(enter(Role.VISITOR).collection).empty:
        st.rerun()


def show_progress() -> None:
    st.header("Progress")
    with st.container(horizontal=True, gap="large"):
        for label, count in {
            "Charters": counts.charters,
            "Photographed": counts.photographed,
            "With a text": counts.with_text,
            "Transcribed here": counts.transcribed,
            "Guesses": counts.guesses,
            "Volunteers": counts.volunteers,
        }.items():
            st.metric(label, f"{count:,}", width="content")
    if counts.untranscribed:
        done = counts.photographed - counts.untranscribed
        st.progress(
            done / counts.photographed,
            f"{done:,} of the {counts.photographed:,} photographed charters have a text.",
        )
    if model and results:
        st.caption(
            f"The model learned from {model.report.trained_count:,} dated charters "
            f"on {written_day(model.finished_at)}."
        )


with st.container(width=980):
    if st.session_state.pop("farewell", False):
        st.success("Your account has been deleted. Thank you for your help.")
    st.title("When was this charter written?")
    st.write(
        "Many medieval charters have lost their date, or never had one. chartadate learns how "
        "handwriting and wording changed from the charters that are dated, and estimates the rest. "
        "Volunteers help by transcribing, and by guessing what the eye can tell."
    )
    if model is None and (practice or not counts.charters):
        if is_running(visit.collection, "practice"):
            st.info("A practice set is being prepared for you to try. It takes about a minute.")
        show_job("practice", Role.VISITOR)
    if specimen:
        show_banner(specimen)

    st.header("Where to start")
    with st.container(horizontal=True, key="steps"):
        for step in steps():
            page_name, label, purpose = step
            with st.container(border=True, gap=None):
                page_link(page_name, f"**{label}**", **({"join": ""} if step is JOIN else {}))
                st.caption(purpose)
    if counts.charters:
        show_progress()
    else:
        await_charters()
