"""Beyond the paper: a prior that ties the first hidden state to the event's name and to the shots marked as the event.

With a few positives, the likelihood alone cannot tell which of a video's shots is the event.
"""

from collections.abc import Sequence

import numpy as np

from detection.hcrf.parameters import Parameters
from detection.hcrf.sequences import Sequences

EVENT_STATE = 0
SHARPNESS = 2.0  # the event state's log odds rise this much with each deviation of a shot's fit above the background's
ONSET = 2.0  # deviations above the background at which a shot is as likely to be in that state as not
RELEVANCE = 6.0  # the most that one shot is expected to add to a video's log odds
NAME_SHARE = 0.5  # the name and the examples have an equal say
BACKGROUND_VIDEOS = 300  # enough for a mean and a deviation


def guide(
    start: Parameters,
    sequences: Sequences,
    y: np.ndarray,
    guidance: Sequence[np.ndarray | None],
    name_column: int | None,
    random: np.random.Generator,
) -> tuple[Parameters, Parameters]:
    """The start, and the mean of the prior, with the event state set to take the shots that fit the event."""
    prior = Parameters.zeros(*start.weights.shape)
    background = sequences.subset(random.permutation(np.flatnonzero(y == 0))[:BACKGROUND_VIDEOS]).shots()
    mean = background.mean(axis=0, dtype=np.float64)

    def standardised(direction: np.ndarray) -> np.ndarray:
        """Scaled so that the background's shots have a deviation of 1 along it."""
        return direction / (np.einsum("tc,c->t", background, direction.astype(np.float32)).std() or np.inf)

    name = np.zeros(sequences.concepts)
    if name_column is not None:
        name = standardised(np.eye(1, sequences.concepts, name_column)[0])
    examples = np.zeros(sequences.concepts)
    for video in np.flatnonzero(y):
        shots, shares = sequences[video], guidance[video]
        if (shares is None or not shares.any()) and name.any():
            fit = SHARPNESS * np.einsum("tc,c->t", shots, name)
            shares = np.exp(fit - fit.max())
        if shares is not None and shares.any():
            examples += np.einsum("tc,t->c", shots, shares / shares.sum()) - mean
    direction = standardised(NAME_SHARE * name + (1 - NAME_SHARE) * standardised(examples))
    if not direction.any():
        return start, prior

    prior.weights[EVENT_STATE] = SHARPNESS * direction
    onset = SHARPNESS * (np.einsum("c,c", mean, direction) + ONSET) - np.log(len(start.weights))
    prior.label[:, EVENT_STATE] = -onset - RELEVANCE, -onset
    start = start.shaped(start.flat())
    start.weights[EVENT_STATE], start.label[:, EVENT_STATE] = prior.weights[EVENT_STATE], prior.label[:, EVENT_STATE]
    start.transitions[:, EVENT_STATE] = start.transitions[:, :, EVENT_STATE] = 0
    return start, prior
