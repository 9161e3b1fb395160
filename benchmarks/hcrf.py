"""The HCRF's speed beside pyhcrf's at the paper's size, and the floors that arithmetic and memory set.

pyhcrf needs NumPy 1, so it gets an environment of its own:

    python -m venv peer
    peer/bin/pip install "numpy<2" "scipy<1.18" cython setuptools wheel
    peer/bin/pip install --no-build-isolation pyhcrf==0.1.0
    python -m benchmarks.hcrf peer/bin/python
"""

import argparse
import subprocess
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path
from unittest import mock

import numpy as np

from detection import HCRF, BaggedHCRF
from detection.hcrf.inference import Inference
from detection.hcrf.lanes import LANES, aligned_zeros, as_lanes, kernel, spread, total
from detection.hcrf.products import _add_products
from detection.hcrf.sequences import Sequences
from detection.hcrf.training import Prior, likelihood
from indexer.threads import CORES

STATES = 10
KINDS_OF_SHOT = 60


def generated(videos: int, positives: int, shots: int, concepts: int) -> tuple[list[np.ndarray], np.ndarray]:
    """Noisy shots of many kinds, in videos of very uneven length. Each positive, and some negatives, have one kind."""
    random = np.random.default_rng(0)
    shares = random.lognormal(0, 0.9, videos)
    lengths = 1 + random.multinomial(shots - videos, shares / shares.sum())
    kinds = random.integers(KINDS_OF_SHOT, size=shots)
    kinds[lengths.cumsum()[:positives] - 1] = 0
    logits = random.normal(-3, 1, (KINDS_OF_SHOT, concepts))[kinds] + random.normal(0, 1, (shots, concepts))
    scores = (1 / (1 + np.exp(-logits))).astype(np.float32)
    return np.split(scores, lengths.cumsum()[:-1]), (np.arange(videos) < positives).astype(int)


def fastest(work: Callable[[], object], repeat: int = 3) -> float:
    return min(timeit.repeat(work, number=1, repeat=repeat))


@kernel
def _multiply_add(floats: np.ndarray, rounds: int) -> float:
    x = as_lanes(floats)
    upper = lower = five = x[0], x[1], x[2], x[3], x[4]
    for _ in range(rounds):
        upper, lower = _add_products(upper, x[5], five), _add_products(lower, x[6], five)
    result = spread(0.0)
    for k in range(5):
        result += upper[k] + lower[k]
    return total(result)


@kernel
def _read(floats: np.ndarray) -> float:
    x, result = as_lanes(floats), spread(0.0)
    for i in range(len(x)):
        result += x[i]
    return total(result)


def multiply_adds_a_second() -> float:
    """One core's rate with every operand in a register."""
    rounds = 10**7
    return rounds * 10 * LANES / fastest(lambda: _multiply_add(aligned_zeros(7, LANES), rounds))


def multiply_adds(fit: Callable[[], object]) -> int:
    """How many the two matrix products of every evaluation in a fit need."""
    with mock.patch.object(Inference, "loss", autospec=True, side_effect=Inference.loss) as loss:
        fit()
    return sum(2 * len(call.args[0].blocks.cells) * call.args[1].weights.size for call in loss.call_args_list)


def peer_seconds(python: str, videos: list[np.ndarray], y: np.ndarray) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "videos.npz")
        np.savez(data, shots=np.concatenate(videos), lengths=list(map(len, videos)), y=y)
        script = Path(__file__).with_name("hcrf_peer.py")
        return list(map(float, subprocess.check_output([python, "-I", "-W", "ignore", script, data]).split()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("python", help="a Python that has pyhcrf")
    videos, y = generated(5092, 100, 34_000, 351)
    peer, sparse_peer = peer_seconds(parser.parse_args().python, videos, y)
    rate, cores = multiply_adds_a_second(), CORES

    def row(job: str, seconds: float, evaluations: int, floor: float) -> None:
        ratios = [f"{evaluations * other / seconds:.1f}" if evaluations else "" for other in (peer, sparse_peer)]
        print(f"| {job} | {1000 * seconds:,.1f} | {' | '.join(ratios)} | {1000 * floor:,.1f} |")

    print(f"pyhcrf, one evaluation: {1000 * peer:.0f} ms; {1000 * sparse_peer:.0f} ms with its default transitions.\n")
    print("| Job | ms | Times faster | Than default transitions | Arithmetic floor, ms |\n|---|---|---|---|---|")
    sequences, theta = Sequences.pack(videos), HCRF().fit(videos, y).model_.members[0]
    objective, flat = Prior(0, 2).penalised(likelihood(sequences, np.eye(2)[y], theta, True)), theta.flat() / 2
    one = fastest(lambda: objective(flat), 30)
    row("One objective and gradient, one core", one, 1, multiply_adds(lambda: objective(flat)) / rate)

    library = generated(1000, 20, 8000, 1589)
    for job, fit, evaluations, threads in [
        ("One HCRF, one core, against 50 evaluations", lambda: HCRF().fit(videos, y), 50, 1),
        ("The 40-model bag, against 50 evaluations", lambda: BaggedHCRF().fit(videos, y), 50, cores),
        ("A bag on 1,000 videos of 1,589 concepts", lambda: BaggedHCRF().fit(*library), 0, cores),
    ]:
        row(job, fastest(fit), evaluations, multiply_adds(fit) / rate / threads)
    reading = fastest(lambda: _read(sequences.padded.reshape(-1, LANES)), 30)
    print(f"\nOne core reads the {sequences.padded.nbytes / 1e6:.0f} MB of shots in {1000 * reading:.1f} ms.")


if __name__ == "__main__":
    main()
