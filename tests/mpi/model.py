"""What nestlog should report, worked out the plain way: as the clock moves, each thread's time is booked to the path
that it is in. A path is a tuple of names, with stages in brackets."""
import math
from collections import defaultdict
from dataclasses import dataclass

METRICS = {"sent": sum, "held": max}


@dataclass
class Frame:
    name: str
    path: tuple
    began: int
    is_recorded: bool = True
    passes: int = 0


class Thread:
    def __init__(self):
        self.stack, self.pauses, self.place = [], 0, None
        self.forget(0)

    def forget(self, now):
        self.self_ns, self.calls, self.amounts = defaultdict(int), defaultdict(list), defaultdict(list)
        for frame in self.stack:
            frame.began, frame.passes = now, min(frame.passes, 1)

    def calls_at(self, path, now):
        """(duration, passes) of each, with the open one."""
        return self.calls.get(path, []) + [(now - frame.began, frame.passes) for frame in self.stack
                                           if frame.is_recorded and frame.path == path]

    def time_ns(self, path):
        return sum(ns for inner, ns in self.self_ns.items() if inner[:len(path)] == path)

    def amount(self, path, metric):
        return METRICS[metric]([0] + [amount for (inner, name), amounts in self.amounts.items() for amount in amounts
                                      if name == metric and inner[:len(path)] == path])

    def paths(self):
        used = [*self.calls, *(path for path, _ in self.amounts)]
        used += [frame.path for frame in self.stack if frame.is_recorded]
        return {path[:depth] for path in used for depth in range(len(path) + 1)}


class Rank:
    """Has the commands of support/play.c, with the thread as their first argument."""

    def __init__(self, thread_count):
        self.now, self.place = 0, None
        self.threads = [Thread() for _ in range(thread_count)]
        self.main = self.threads[0]
        self.main.stack.append(Frame("", (), 0))

    def path_of(self, thread):
        if thread.stack:
            return thread.stack[-1].path
        stages = [frame.path for frame in self.main.stack if frame.is_recorded and frame.name.startswith("[")]
        return thread.place if thread.place is not None else stages[-1] if stages else ()

    def at(self, _, now):
        for thread in self.threads:
            if any(frame.is_recorded for frame in thread.stack):
                thread.self_ns[thread.stack[-1].path] += now - self.now
        self.now = now

    def begin(self, thread, name):
        path = self.path_of(thread) + (() if thread.pauses else (name,))
        thread.stack.append(Frame(name, path, self.now, is_recorded=not thread.pauses))

    def end(self, thread, name):
        while any(frame.name == name for frame in thread.stack):
            frame = thread.stack.pop()
            if frame.is_recorded:
                thread.calls[frame.path].append((self.now - frame.began, frame.passes))
            if frame.name == name:
                return

    def add(self, thread, metric, amount):
        if not thread.pauses:
            thread.amounts[self.path_of(thread), metric].append(amount)

    gauge = add

    def iteration(self, thread):
        if thread.stack and not thread.pauses:
            thread.stack[-1].passes += 1

    def pause(self, thread):
        thread.pauses += 1

    def resume(self, thread):
        thread.pauses = max(0, thread.pauses - 1)

    def here(self, thread):
        self.place = self.path_of(thread)

    def attach(self, thread):
        thread.place = self.place

    def reset(self, _):
        for thread in self.threads:
            thread.forget(self.now)


def rounded_mean(values):
    return (sum(values) + len(values) // 2) // len(values)


def path_row(ranks, path, entered):
    times = [rank.main.time_ns(path) for rank in ranks]
    calls_by_thread = [[thread.calls_at(path, rank.now) for thread in rank.threads] for rank in ranks]
    calls = [call for threads in calls_by_thread for calls in threads for call in calls]
    variance_times_n2 = len(times) * sum(time**2 for time in times) - sum(times)**2
    return {
        "ranks": entered,
        "threads": max(sum(map(bool, threads)) for threads in calls_by_thread),
        "calls": len(calls),
        "time_mean_ns": rounded_mean(times),
        "time_min_ns": min(times),
        "time_min_rank": times.index(min(times)),
        "time_max_ns": max(times),
        "time_max_rank": times.index(max(times)),
        "time_stddev_ns": math.floor(math.sqrt(variance_times_n2) / len(times) + 0.5),
        "self_mean_ns": rounded_mean([rank.main.self_ns.get(path, 0) for rank in ranks]),
        "thread_time_mean_ns": rounded_mean([sum(thread.time_ns(path) for thread in rank.threads) for rank in ranks]),
        "call_min_ns": min((ns for ns, _ in calls), default=0),
        "call_max_ns": max((ns for ns, _ in calls), default=0),
        "iterations": sum(passes for _, passes in calls),
        "iterations_max": max((passes for _, passes in calls), default=0),
        **{metric: combine(thread.amount(path, metric) for rank in ranks for thread in rank.threads)
           for metric, combine in METRICS.items()},
    }


def csv_rows(ranks):
    """The figures of `csv`, by path."""
    entered = [set().union(*(thread.paths() for thread in rank.threads)) for rank in ranks]
    return {path: path_row(ranks, path, sum(path in paths for paths in entered)) for path in set().union(*entered)}


def ranks_csv_rows(ranks):
    """The figures of `ranks-csv`, by path, rank and thread."""
    return {
        (path, rank_number, thread_number): {
            "calls": len(thread.calls_at(path, rank.now)),
            "time_ns": thread.time_ns(path),
            "self_ns": thread.self_ns.get(path, 0),
            **{metric: thread.amount(path, metric) for metric in METRICS},
        }
        for rank_number, rank in enumerate(ranks) for thread_number, thread in enumerate(rank.threads)
        for path in thread.paths()
    }
