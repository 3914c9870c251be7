"""The benchmark's statistics, which decide whether a figure is printed."""
import contextlib
import io
import itertools
import random
import unittest

from bench.figures import Figure, Target, show_repeated


def printed(values, target=None, patience=0):
    values = itertools.cycle(values)
    with contextlib.redirect_stdout(io.StringIO()) as output:
        show_repeated(lambda: {("cost", "%"): next(values)}, target and {"cost": target}, patience)
    return " ".join(output.getvalue().split())


class Figures(unittest.TestCase):
    def test_the_interval_narrows_with_more_trials(self):
        self.assertEqual(Figure.of(range(1, 7)), (3.5, 1, 6))
        self.assertEqual(Figure.of(range(1, 21)), (10.5, 6, 15))

    def test_the_interval_holds_the_median_of_skewed_noise(self):
        noise = random.Random(1)
        figures = [Figure.of([noise.lognormvariate(0, 2) for _ in range(17)]) for _ in range(2000)]
        self.assertAlmostEqual(sum(each.low <= 1 <= each.high for each in figures) / len(figures), 0.951, delta=0.015)

    def test_a_figure_that_is_smaller_than_its_noise_is_declined(self):
        self.assertEqual(printed([-7, 12, 11]), "cost in noise % -7.00 to 12.00, of 6 trials")

    def test_trials_go_on_until_a_target_is_decided(self):
        values, target = [9, *[1] * 100], Target(at_most=2)
        self.assertEqual(printed(values, target), "cost 1.00 % at most 2: undecided 1.00 to 9.00, of 6 trials")
        self.assertEqual(printed(values, target, 600), "cost 1.00 % at most 2: met 1.00 to 1.00, of 9 trials")
        self.assertEqual(printed([3], target), "cost 3.00 % at most 2: MISSED 3.00 to 3.00, of 6 trials")
