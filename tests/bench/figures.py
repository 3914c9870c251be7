"""Measures a figure together with its noise, and prints it beside its target."""
import itertools
import math
import os
import statistics
import time
from typing import NamedTuple

from support import harness

LEAST_TRIALS = 6  # the fewest whose range holds the true median 19 times in 20
PATIENCE = float(os.environ.get("NESTLOG_BENCH_SECONDS", 60))  # for more trials of figures that are not clear yet
# Ranks that spin on a core of their own, as in a real job.
PINNED = {"OMPI_MCA_mpi_yield_when_idle": "0", "OMPI_MCA_hwloc_base_binding_policy": "core"}


class Target(NamedTuple):
    at_least: float = -math.inf
    at_most: float = math.inf

    def __str__(self):
        return f"at most {self.at_most:g}" if self.at_most < math.inf else f"at least {self.at_least:g}"


class Figure(NamedTuple):
    """A median, and the interval that holds the true one 19 times in 20, whatever the noise's distribution."""
    median: float
    low: float
    high: float

    @classmethod
    def of(cls, values):
        values, count = sorted(values), len(values)
        tails = itertools.accumulate(math.comb(count, below) / 2**count for below in range(count))
        left_out = sum(tail <= 0.025 for tail in tails) - 1
        return cls(statistics.median(values), values[left_out], values[-1 - left_out])

    def is_noise(self):
        return self.low <= 0 <= self.high and self.low != self.high

    def verdict(self, target):
        if target.at_least <= self.low and self.high <= target.at_most:
            return "met"
        return "MISSED" if self.high < target.at_least or self.low > target.at_most else "undecided"

    def is_clear(self, target):
        return self.verdict(target) != "undecided" if target else not self.is_noise()


def print_line(name, figure, unit, target, aside):
    verdict = f"{target}: {figure.verdict(target)}" if target else ""
    number = figure.median
    value = "in noise" if figure.is_noise() else f"{number:d}" if isinstance(number, int) else f"{number:.2f}"
    print(f"{name:54} {value:>8} {unit:9} {verdict:26} {aside}".rstrip(), flush=True)


def show(name, value, unit, target=None, aside=""):
    """For a size or a count, or a time that takes too long to repeat."""
    print_line(name, Figure(value, value, value), unit, target, aside)


def show_repeated(trial, targets=None, patience=PATIENCE):
    """`trial` returns {(name, unit): value}, and is repeated until each figure stands out from its noise, or is known
    to meet or miss its target. One that is still smaller than the noise is declined, and gets only its interval."""
    targets, values, start = targets or {}, {}, time.monotonic()
    for count in itertools.count(1):
        for key, value in trial().items():
            values.setdefault(key, []).append(float(value))
        figures = {key: Figure.of(each) for key, each in values.items()} if count >= LEAST_TRIALS else None
        if figures and (time.monotonic() - start > patience
                        or all(figure.is_clear(targets.get(name)) for (name, _), figure in figures.items())):
            break
    assert set(targets) <= {name for name, _ in figures}
    for (name, unit), figure in figures.items():
        print_line(name, figure, unit, targets.get(name), f"{figure.low:.2f} to {figure.high:.2f}, of {count} trials")


def printed_by(command, **options):
    """A trial that runs a program, whose figures are those of timing.h."""
    def trial():
        lines = [line.split("\t") for line in harness.run(command, **options).stdout.splitlines()]
        return {(name, unit): value for name, value, unit in (line for line in lines if len(line) == 3)}
    return trial


def in_turn(ways, measure):
    """A function that measures each way once. Each call starts with another, so that none always follows the same."""
    turns = itertools.count()

    def measure_all():
        names, first = list(ways), next(turns) % len(ways)
        return {name: measure(ways[name]) for name in names[first:] + names[:first]}
    return measure_all


def seconds(command, **options):
    start = time.perf_counter()
    harness.run(command, **options)
    return time.perf_counter() - start
