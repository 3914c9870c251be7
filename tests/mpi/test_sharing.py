"""Processes and libraries that share a name, a communicator or MPI_Finalize with the report."""
from support.harness import BUILD, SPAWNING, Case, Script, alone, printed, said

NEIGHBOUR = BUILD / "tests/neighbour"


class Names(Case):
    def names_in(self, pattern):
        return sorted(path for file in self.folder.glob(pattern) for path in self.paths(file.name) if path)

    def test_every_process_of_a_run_keeps_its_profile_and_the_next_run_replaces_the_first(self):
        for name in "abc":
            (self.folder / name).write_text("".join(alone().call(name, 0, 1).view("null").lines))
        driver = alone().call("driver", 0, 1).system(f"P='{self.player}'; $P a & $P b; wait; $P c")
        result = self.play(driver, outputs="run.csv")
        self.assertEqual(self.names_in("run*.csv"), ["a", "b", "c", "driver"])
        self.assertRegex(said(result)[0], r"^another process of this run wrote run.csv, so this one writes run.\d+.csv")
        self.play(alone().call("next", 0, 1), outputs="run.csv")
        self.assertEqual((self.names_in("run.csv"), len(self.names_in("run*.csv"))), (["next"], 4))

    def test_percent_p_is_the_process(self):
        result = self.play(alone().system("echo $PPID"), outputs="%p.csv", SLURM_JOB_ID="7")
        self.assertEqual(self.files(), [f"{int(result.stdout)}.csv"])

    def test_a_path_that_the_program_passes_is_replaced(self):
        self.play(Script().init("null").system("echo old > own.csv").view("null", "own.csv"), outputs="none")
        self.assertEqual((self.files(), list(self.paths("own.csv"))), (["own.csv"], [""]))


class Libraries(Case):
    def neighbour(self, scene, ranks, status=0):
        return self.run_here(NEIGHBOUR, scene, ranks=ranks, env={"NESTLOG_OUTPUT": "run.csv", **SPAWNING},
                             status=status, timeout=30)

    def test_the_callbacks_of_attributes_are_never_called(self):
        self.assertEqual(self.neighbour("attributes", 1).stdout, "0 copies, 0 deletions\n")

    def test_a_collective_hook_that_ranks_set_on_either_side_of_init_ends(self):
        self.assertEqual(self.neighbour("hooks", 2).stdout, "hook\n" * 2)
        self.assert_row(self.paths()[""], ranks=2)

    def test_a_communicator_of_two_jobs_is_refused_and_both_profiles_are_kept(self):
        result = self.neighbour("spawn", 1, status=None)
        self.assert_spawned(result)
        self.assertEqual(printed(result), ["init 1"] * 2)
        self.assertIn("nestlog_init: the communicator joins separately started jobs", result.stderr)
        self.assertEqual(len(list(self.folder.glob("run*.csv"))), 2)
