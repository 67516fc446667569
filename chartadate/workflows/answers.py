"""What a volunteer learns about a charter once their work on it is in."""

from dataclasses import dataclass, replace

from chartadate.crowd.roles import Actor
from chartadate.dating.records import Prediction
from chartadate.errors import ChartadateError, NotAllowedError
from chartadate.features.text.cleaning import plain_text
from chartadate.store.charters import Charter
from chartadate.store.collection import Collection
from chartadate.store.guesses import Seen, StoredGuess, note_seen
from chartadate.store.runs import current_run
from chartadate.store.tasks import Work
from chartadate.workflows.desk_access import own_task
from chartadate.workflows.estimates import estimate_evidence, estimate_of
from chartadate.workflows.evidence import evidence_of
from chartadate.workflows.permissions import may_see_results
from chartadate.workflows.transcribing import charter_of, last_guess, own_submission


@dataclass(frozen=True)
class Answer:
    charter: Charter
    guess: StoredGuess | None
    prediction: Prediction  # held out, and without anybody's guesses
    may_open_charter: bool


def show_answer(collection: Collection, actor: Actor, token: str) -> Answer:
    """The charter's date, and the estimate from this person's own text if they typed one."""
    with collection.writing() as db:
        task = own_task(db, actor, token, Work.TRANSCRIBE, Work.GUESS)
        charter, guess = charter_of(db, task), last_guess(db, task)
        submission = own_submission(db, task) if task.work is Work.TRANSCRIBE else None
        if not (submission if task.work is Work.TRANSCRIBE else guess):
            raise NotAllowedError("The answer is shown once your own work is in.")
        note_seen(db, task.account_id, [charter.id], Seen.ANSWER)
        may_open = may_see_results(db, actor)
    try:
        prediction = _predict(collection, charter.id, submission.text if submission else None)
    except ChartadateError:
        # The cause is the archivist's to mend, and may name the server's files.
        prediction = Prediction(None, "the model is not available just now")
    return Answer(charter, guess, prediction, may_open)


def _predict(collection: Collection, charter_id: int, text: str | None) -> Prediction:
    with collection.reading() as db:
        run = current_run(db)
    if run is None:
        estimate = None
    elif text is None:
        estimate = estimate_of(collection, charter_id)
    else:
        evidence = evidence_of(collection, [charter_id], run.recipe)[charter_id]
        own = replace(evidence, text=plain_text(text))
        estimate = estimate_evidence(collection, own, charter_id=charter_id)
    return estimate.prediction if estimate else Prediction(None, "no model has been trained yet")
