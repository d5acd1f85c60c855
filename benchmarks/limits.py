"""What each refusal costs under a memory cap, and the slowest input that each reader accepts.

    uv run --group dev python -m benchmarks.limits [--only refusals|slow] [--seconds 10]

Times are CPU times of the process that refuses. The exit status is 1 if an attempt is not refused,
or an accepted input takes more than two seconds.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.slow_inputs import readers
from tests.faults.limits import inputs, traffic
from tests.faults.limits.capped import Refusal, in_child

SLOWEST_S = 2


def refusals() -> Iterator[tuple[str, str, Refusal]]:
    for name, case in inputs.CASES.items():
        yield name, case.says, in_child(name)
    with TemporaryDirectory() as home, traffic.capped_server(Path(home)) as server:
        for name, case in traffic.CASES.items():
            yield name, case.says, traffic.refusal_of(server, name)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", choices=["refusals", "slow"])
    parser.add_argument("--seconds", type=float, default=10, help="of search, for each reader")
    options, missed = parser.parse_args(), False
    if options.only != "slow":
        for name, says, refusal in refusals():
            fault = "" if says in refusal.message else f"  NOT REFUSED: {refusal.message[:200]}"
            print(f"{name:30}{refusal.cpu_s:6.2f} s{refusal.peak_mb:6.0f} MB{fault}", flush=True)
            missed |= bool(fault)
    if options.only != "refusals":
        with readers() as found:
            for reader in found:
                taken, recipe, tried = reader.slowest(options.seconds)
                print(
                    f"{reader.name:30}{taken * 1000:6.0f} ms of {tried:,}: {recipe!a}", flush=True
                )
                missed |= taken > SLOWEST_S
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
