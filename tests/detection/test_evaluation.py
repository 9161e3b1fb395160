from itertools import product

import numpy as np
import pytest
import pytrec_eval

from detection.evaluation import average_precision, randomisation_test, trec_qrels, trec_run


def test_average_precision_of_a_worked_example():
    assert average_precision([0, 1, 1, 0], [0.8, 0.9, 0.3, 0.1]) == pytest.approx((1 / 1 + 2 / 3) / 2)
    assert average_precision([0, 0], [1, 2]) == 0


@pytest.mark.parametrize("seed", range(20))
def test_average_precision_is_trec_evals_ties_included(seed):
    random = np.random.default_rng(seed)
    names = [f"{random.choice(['a b', 'a!', 'Z', 'é', '100%'])}{n}.mp4" for n in range(random.integers(2, 60))]
    truth = random.random(len(names)) < 0.4
    scores = random.choice([-np.inf, 0.0, 0.5, 1.0, *random.normal(size=seed)], len(names))

    run, qrels = ({"an event": dict(zip(names, column.tolist(), strict=True))} for column in (scores, 1 * truth))
    files = pytrec_eval.parse_qrel(trec_qrels(qrels)), pytrec_eval.parse_run(trec_run("a method", run))

    for judgements, ranked in (qrels, run), files:
        (measured,) = pytrec_eval.RelevanceEvaluator(judgements, {"map"}).evaluate(ranked).values()
        assert average_precision(truth, scores, names) == pytest.approx(measured["map"])


def test_a_run_file_lists_the_best_first_with_one_field_a_name():
    lines = list(trec_run("hcrf", {"birthday party": {"a.mp4": 0.25, "b c.mp4": 0.5}}))
    assert lines == ["birthday%20party Q0 b%20c.mp4 1 2 hcrf\n", "birthday%20party Q0 a.mp4 2 1 hcrf\n"]


def test_the_randomisation_test_agrees_with_the_papers_table_6():
    hcrf = [0.0622, 0.063, 0.2317, 0.1282, 0.0369, 0.0352, 0.1062, 0.1741, 0.1797, 0.0262]
    no_transitions = [0.0305, 0.0406, 0.0777, 0.0612, 0.0305, 0.0211, 0.1228, 0.0268, 0.0224, 0.0133]
    gaps = np.subtract(hcrf, no_transitions)
    exact = np.mean([abs(gaps @ signs) >= gaps.sum() - 1e-12 for signs in product([1, -1], repeat=10)])

    assert randomisation_test(hcrf, no_transitions) == pytest.approx(exact)
    assert exact < 0.05
    assert randomisation_test(hcrf, hcrf) == randomisation_test([0.9], [0.1]) == 1


def test_with_many_events_the_randomisation_test_samples_the_swaps():
    wins_and_losses = [1] * 15 + [-1] * 5  # a sign test: 2 * P(Binomial(20, 1/2) <= 5)
    assert randomisation_test(wins_and_losses, [0] * 20) == pytest.approx(0.0414, abs=0.003)
    assert randomisation_test([1] * 100, [0] * 100) > 0
