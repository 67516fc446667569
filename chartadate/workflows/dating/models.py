"""The collection's current model, and dating evidence with it."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from chartadate.dating.evidence import IMAGE, LANGUAGE, Evidence
from chartadate.dating.predictions import Prediction
from chartadate.errors import ChartadateError, ModelError
from chartadate.store.charters import Charter, group_members
from chartadate.store.collection import Collection
from chartadate.store.dating.models import StoredModel, current_model
from chartadate.store.files import model_path
from chartadate.store.settings import Setting
from chartadate.workflows.dating.evidence import evidence_of, feature_versions

if TYPE_CHECKING:
    from chartadate.dating.model import Model

LOOKALIKES = 12
_loading = threading.Lock()
# How many new or changed charters start a training by themselves. Zero means never.
RETRAIN_AFTER = Setting("retrain_after", 0)


def required_model(collection: Collection) -> StoredModel:
    if model := collection.read(current_model):
        return model
    raise ChartadateError(
        "No model has been trained on this collection yet. "
        "An archivist can train one on the Model page, or with 'chartadate train'."
    )


def load_model(collection: Collection, model: StoredModel) -> "Model":
    if model.report.feature_versions != feature_versions():
        raise ModelError("This model was trained by another release. Please retrain it.")
    with _loading:
        return _load(model_path(collection, model.id), model.started_at)


@lru_cache(maxsize=1)
def _load(path: Path, started_at: float) -> "Model":
    # `started_at` tells apart models that share a path, as they may after a restore.
    from chartadate.dating.model import Model  # it loads Numba

    return Model.load(path)


def twins_of(
    collection: Collection, model: StoredModel, evidences: Sequence[Evidence]
) -> list[list[int]]:
    """For each, the charters that the model learned from which have its text or a page of it."""
    from chartadate.dating.groups import same_charters  # it loads Numba

    loaded = load_model(collection, model)
    by_text, by_image = (loaded.nearest(evidences, kind, LOOKALIKES) for kind in (LANGUAGE, IMAGE))
    lookalikes = [list(texts | images) for texts, images in zip(by_text, by_image, strict=True)]
    known = evidence_of(collection, list(set().union(*lookalikes)), model.recipe)
    twins = []
    for evidence, keys in zip(evidences, lookalikes, strict=True):
        pairs = same_charters([evidence, *(known[key] for key in keys)])
        twins.append([keys[max(pair) - 1] for pair in sorted(pairs) if min(pair) == 0 < max(pair)])
    return twins


def predict(
    collection: Collection,
    model: StoredModel,
    evidences: Sequence[Evidence],
    charters: Sequence[Charter | None],
) -> list[Prediction]:
    """Date each evidence without its twins, nor the charter whose it is and that one's group."""
    loaded = load_model(collection, model)
    members = collection.read(group_members, {charter.group for charter in charters if charter})
    held_out = [
        [charter.id, *members.get(charter.group, ()), *twins] if charter else twins
        for charter, twins in zip(charters, twins_of(collection, model, evidences), strict=True)
    ]
    predictions = loaded.predict(evidences, loaded.groups.of(held_out))
    return [predictions[row] for row in range(len(evidences))]
