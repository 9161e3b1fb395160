"""Beyond the paper: a prior that ties the first hidden state to the event's name and to the shots marked as the event.

With a few positives, the likelihood alone cannot tell which of a video's shots is the event.
"""

from collections.abc import Sequence

import numpy as np

from detection.background import Background
from detection.hcrf.parameters import Parameters
from detection.hcrf.sequences import Sequences
from detection.hcrf.training import Prior

EVENT_STATE = 0
SHARPNESS = 1.5  # the event state's log odds rise this much with each deviation of a shot's fit above the background's
ONSET = 3.5  # deviations above the background at which a shot is as likely to be in that state as not
RELEVANCE = 12.0  # the most that one shot is expected to add to a video's log odds
BIAS = -3.0  # the log odds of a video without such a shot
EXAMPLES_SAY = 0.5  # beside 1 for the name
EVENT_FREEDOM = 2.0  # the deviation of the event state's weights, in sigmas
FREEING_POSITIVES = 100  # with so many, the other states and the transitions have half the freedom that the paper gives
BACKGROUND_VIDEOS = 300


def guided_prior(
    start: Parameters,
    sequences: Sequences,
    y: np.ndarray,
    guidance: Sequence[np.ndarray | None],
    name_column: int | None,
    random: np.random.Generator,
) -> Prior | None:
    """The event state takes the shots that fit the event, and the others those of the clusters in `start`."""
    if name_column is None and all(shares is None for shares in guidance):
        return None
    background = Background.of(sequences.subset(random.permutation(np.flatnonzero(y == 0))[:BACKGROUND_VIDEOS]).shots())
    name = np.zeros(sequences.concepts, np.float32)
    if name_column is not None:
        name = background.standardised(np.eye(1, sequences.concepts, name_column)[0])
    found = (_gist(sequences[video], guidance[video], name) for video in np.flatnonzero(y).tolist())
    gists = [gist for gist in found if gist is not None]
    gist = np.mean(gists, axis=0) if gists else background.centre
    direction = background.standardised(name + EXAMPLES_SAY * background.direction(gist))
    if not direction.any():
        return None

    mean = Parameters.zeros(*start.weights.shape)
    clusters = start.weights  # the one that is most like the event makes way for it
    mean.weights[EVENT_STATE + 1 :] = np.delete(clusters, (clusters @ (gist - background.centre)).argmax(), axis=0)
    mean.weights[EVENT_STATE] = SHARPNESS * direction
    rivals = np.logaddexp.reduce(mean.weights[EVENT_STATE + 1 :] @ background.centre, initial=-RELEVANCE)
    onset = SHARPNESS * (background.centre @ direction + ONSET) - rivals
    mean.label[:, EVENT_STATE], mean.bias[1] = (-onset - RELEVANCE, -onset), BIAS

    freedom = mean.shaped(np.full(mean.flat().size, y.sum() / (y.sum() + FREEING_POSITIVES)))
    freedom.weights[EVENT_STATE], freedom.label[:, EVENT_STATE], freedom.bias[:] = EVENT_FREEDOM, 1, 1
    return Prior(mean.flat(), freedom.flat())


def _gist(shots: np.ndarray, shares: np.ndarray | None, name: np.ndarray) -> np.ndarray | None:
    """The mean of a positive's marked shots, or else of those that fit the name."""
    if shares is None or not shares.any():
        if not name.any():
            return None
        fit = SHARPNESS * shots @ name
        shares = np.exp(fit - fit.max())
    return shares @ shots / shares.sum()
