"""Times SecretFlow HEU's fastest 2048-bit Paillier for each operation, on one thread.

Arguments: the values in a batch, the terms in a sum, and the number of runs. For each operation it
prints "result OPERATION VARIANT VERSION" and then each run's microseconds for a value. It exits
with status 3 if HEU is not installed.

Each timed call handles a whole array in C++, and ciphertexts stay in HEU's memory form.
"""

import importlib.metadata
import os
import random
import sys
import time
from collections.abc import Callable
from statistics import median
from typing import Any

MODULUS_BITS = 2048
NOT_INSTALLED = 3
# HEU's other schemes are not Paillier.
VARIANTS = ("ZPaillier", "IPCL", "IcPaillier", "FPaillier")
# A short trial spares the full runs of variants that are this many times slower than the best.
TRIAL_VALUES = 16
HOPELESS = 2.0

# A call, and how many values it handles.
Job = tuple[Callable[[], object], int]


def prepare(kit: Any, values: int, terms: int) -> dict[str, Job]:  # noqa: ANN401
    """The operations of one variant, after a check of their answers."""
    generator = random.Random(1)
    numbers = [generator.randrange(-(2**63), 2**63) for _ in range(values)]
    encryptor, evaluator, decryptor = kit.encryptor(), kit.evaluator(), kit.decryptor()
    plaintexts = kit.array(numbers)
    ciphertexts = encryptor.encrypt(plaintexts)
    places = [term % values for term in range(terms)]
    stream = ciphertexts[places]
    if int(decryptor.decrypt(evaluator.sum(stream))) != sum(numbers[place] for place in places):
        raise SystemExit("HEU gave a wrong sum")
    return {
        "encrypt": (lambda: encryptor.encrypt(plaintexts), values),
        "add": (lambda: evaluator.sum(stream), terms),
        "decrypt": (lambda: decryptor.decrypt(ciphertexts), values),
    }


def microseconds(job: Job, runs: int) -> list[float]:
    call, values = job
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        call()
        times.append((time.perf_counter() - start) * 1e6 / values)
    return times


def keep_to_one_thread() -> None:
    for library in ("YACL", "OMP", "IPCL", "OPENBLAS"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    if sys.platform == "linux":
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def main(values: int, terms: int, runs: int) -> int:
    try:
        version = importlib.metadata.version("sf-heu")
    except importlib.metadata.PackageNotFoundError:
        return NOT_INSTALLED
    keep_to_one_thread()
    heu = importlib.import_module("heu")
    schemes = heu.phe.SchemaType.__members__
    kits = {
        name: heu.numpy.setup(schemes[name], MODULUS_BITS) for name in VARIANTS if name in schemes
    }
    few = min(values, TRIAL_VALUES)
    trials = {name: prepare(kit, few, few * terms // values) for name, kit in kits.items()}
    full: dict[str, dict[str, Job]] = {}
    for operation in ("encrypt", "add", "decrypt"):
        best = {name: min(microseconds(jobs[operation], runs)) for name, jobs in trials.items()}
        times = {}
        for name, kit in kits.items():
            if best[name] <= HOPELESS * min(best.values()):
                if name not in full:
                    full[name] = prepare(kit, values, terms)
                times[name] = microseconds(full[name][operation], runs)
        winner = min(times, key=lambda name: median(times[name]))
        print("result", operation, winner, version, *times[winner], flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
