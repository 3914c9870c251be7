"""Apart from test_model.py, because it is too heavy to repeat under the sanitizers."""
from mpi.model_case import ModelCase


class ManyRanks(ModelCase):
    def test_64_ranks(self):
        self.check(64, rounds=1)
