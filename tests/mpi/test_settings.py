"""The variables, as people type them."""
from support.harness import ARGUMENT, SECOND, Case, Script, alone, parse_csv, parse_folded, printed, said, started


class Switch(Case):
    def test_off_in_any_spelling_writes_and_refuses_nothing(self):
        for word in "off", "OFF", "0", "no", "False", " off ":
            result = self.play(alone().end("not open").view("null").finalize(), NESTLOG=word)
            self.assertEqual((result.stdout, result.stderr, self.files()), ("", "", []), word)

    def test_on_or_empty_records(self):
        for word in "on", "1", "Yes", "true", "":
            result = self.play(alone().call("work", 0, 1).finalize(), outputs="csv:-", NESTLOG=word)
            self.assertEqual((len(parse_csv(result.stdout)), result.stderr), (2, ""), word)

    def test_a_reduction_while_off_gives_the_root(self):
        result = self.play(alone().call("work", 0, 1).reduce("null"), NESTLOG="off")
        self.assertEqual(printed(result), ["0 has 1 nodes"])


class FirstRankDecides(Case):
    def play_with_one_ranks(self, rank, name, value):
        script = Script().mpi_init()
        script.on(rank).setenv(name, value)
        return self.play(script.init("world").call("work", 0, 1).sync("world").mpi_finalize(), 2, "run.csv")

    def test_off_on_the_first_rank_is_off_on_all(self):
        self.play_with_one_ranks(0, "NESTLOG", "off")
        self.assertEqual(self.files(), [])

    def test_a_rank_that_started_off_is_turned_on(self):
        script = Script().mpi_init()
        script.on(0).setenv("NESTLOG", "on")
        self.play(script.init("world").call("work", 0, 1).mpi_finalize(), 2, NESTLOG="off")
        self.assertEqual(self.column("ranks"), {"": 2, "work": 2})

    def test_another_ranks_outputs_are_ignored(self):
        self.play_with_one_ranks(1, "NESTLOG_OUTPUT", "other.csv")
        self.assertEqual(self.files(), ["run.csv"])

    def test_a_bad_value_is_printed_once_and_returned_on_all(self):
        result = self.play_with_one_ranks(0, "NESTLOG_THRESHOLD", "much")
        self.assertEqual((len(said(result)), printed(result)), (1, [f"0 init {ARGUMENT}", f"1 init {ARGUMENT}"]))


class BadValues(Case):
    def test_each_is_named_with_its_cure_and_the_run_goes_on(self):
        for name, values, cure in [
            ("NESTLOG", ["maybe", "on off"], "on or off"),
            ("NESTLOG_SYNC", ["2"], "on or off"),
            ("NESTLOG_THRESHOLD", ["0,5", "-1", "101", "nan", "1 s"], "a percentage from 0 to 100, such as 0.5"),
            ("NESTLOG_DETAIL", ["some", "3-1", "-1"], "all, none, or ranks such as 0-7,64"),
        ]:
            for value in values:
                result = self.play(alone().finalize(), outputs="csv:-", **{name: value})
                self.assertEqual(said(result), [f"{name}={value} is ignored: it must be {cure}"])
                self.assertIn("Main Stage,", result.stdout)

    def test_a_value_that_is_too_long_is_not_cut_short(self):
        result = self.play(alone().finalize(), outputs="run.csv," + " " * 4096)
        self.assertEqual(said(result), ["NESTLOG_OUTPUT is ignored: it is longer than 4095 bytes"])
        self.assertEqual(self.files(), [])


class Threshold(Case):
    def shown(self, script=None, **settings):
        """Of events that take 0.005%, 0.4% and 2% of the run."""
        script = (alone() if script is None else script).call("tiny", 0, 5 * 10**6).call("small", SECOND, 14 * 10**8)
        self.play(script.call("large", 2 * SECOND, 4 * SECOND).at(100 * SECOND).finalize(),
                  outputs="run.folded,run.csv", **settings)
        return {stack.partition(";")[2] for stack in parse_folded(self.read("run.folded"))} - {""}

    def test_the_default_is_a_hundredth_of_a_percent(self):
        self.assertEqual(self.shown(), {"small", "large"})

    def test_zero_hides_nothing(self):
        self.assertEqual(self.shown(NESTLOG_THRESHOLD="0"), {"tiny", "small", "large"})

    def test_a_percentage_in_any_spelling(self):
        for typed in "0.5", ".5", "0.5%", " 0.5 % ", "5e-1":
            self.assertEqual(self.shown(NESTLOG_THRESHOLD=typed), {"large"}, typed)

    def test_the_program_overrides_the_variable(self):
        self.assertEqual(self.shown(Script().threshold(0.5).init("null"), NESTLOG_THRESHOLD="0"), {"large"})

    def test_the_rank_that_writes_decides(self):
        script = started()
        script.on(1).threshold(5)
        self.play(script.view("world", "world.xml").view("reversed", "reversed.xml").mpi_finalize(), 2, "none")
        self.assertEqual([self.xml(name).find("run").get("threshold") for name in ("world.xml", "reversed.xml")],
                         ["0.01", "5"])

    def test_hidden_time_stays_in_the_parent_and_the_csv_hides_nothing(self):
        self.shown(NESTLOG_THRESHOLD="100")
        self.assertEqual(parse_folded(self.read("run.folded")), {"Main Stage": 100 * 10**6})
        self.assertEqual(set(self.paths()), {"", "tiny", "small", "large"})

    def test_a_path_is_judged_by_its_slowest_rank(self):
        script = started()
        script.on(2).call("rare", 0, 3 * SECOND)
        self.play(script.at(100 * SECOND).mpi_finalize(), 3, "run.folded", NESTLOG_THRESHOLD="2")
        self.assertEqual(parse_folded(self.read("run.folded"))["Main Stage;rare"], 10**6)


class Detail(Case):
    def test_rows_are_kept_for_the_ranks_asked_for_and_statistics_cover_all(self):
        for typed, ranks in ("", "012"), ("ALL", "012"), ("none", ""), ("2, 0", "02"), ("1-9", "12"):
            self.play(started().mpi_finalize(), 3, "run.csv,ranks-csv:ranks.csv", NESTLOG_DETAIL=typed)
            self.assertEqual("".join(row["rank"] for row in parse_csv(self.read("ranks.csv"))), ranks, typed)
            self.assert_row(self.paths()[""], ranks=3)
