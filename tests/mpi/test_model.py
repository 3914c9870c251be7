from mpi.model_case import ModelCase


class FewRanks(ModelCase):
    def test_1_rank(self):
        self.check(1, rounds=40)

    def test_2_ranks(self):
        self.check(2, rounds=20)

    def test_3_ranks(self):
        self.check(3, rounds=15)

    def test_7_ranks(self):
        self.check(7, rounds=10)
