from chartadate.dating.model import word_pulls
from chartadate.dating.predictions import Prediction


def predict(model, evidence, *held_out) -> Prediction:
    """One charter's prediction, without the examples of these keys and their groups."""
    return model.predict([evidence], model.groups.of([held_out]))[0]


def pulls_of(model, evidence):
    return word_pulls(model, evidence, model.groups.of([[]]))


def similar(model, evidence, kind, count, *held_out):
    return list(model.nearest([evidence], kind, count, model.groups.of([held_out]))[0].items())
