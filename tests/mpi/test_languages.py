from support.harness import NESTING, SECOND, Case, printed


class Cpp(Case):
    def test_a_guard_ends_its_event_whatever_the_name_and_however_it_is_left(self):
        result = self.run_built("tests/guards")
        self.assertEqual(self.column("calls"),
                         {"": 1, "outer": 1, "outer/inner": 1, "caught": 1, "name": 6, "phase": 1})
        self.assertEqual(result.stderr, "")


class Disabled(Case):
    def test_c_needs_no_library_and_writes_nothing(self):
        self.assertEqual((self.run_built("tests/every_call").stderr, self.files()), ("", []))

    def test_cpp_needs_no_library_and_writes_nothing(self):
        self.assertEqual((self.run_built("tests/guards_disabled").stderr, self.files()), ("", []))


class Fortran(Case):
    def test_a_padded_and_overwritten_name_gives_one_clean_event(self):
        self.run_built("tests/bindings", ranks=2)
        self.assertEqual(self.column("calls"), {"": 2, "assemble": 2, "waiting": 2})
        self.assert_row(self.paths()["assemble"], time_mean_ns=70, iterations=2)

    def test_amounts_may_be_of_any_usual_kind(self):
        self.run_built("tests/bindings", ranks=1)
        self.assert_row(self.paths()["assemble"], **{"flops": 5000000023, "memory/held": 6000000000,
                                                     "sent": 0.5})

    def test_every_string_loses_its_trailing_blanks(self):
        self.run_built("tests/bindings", ranks=1)
        run = self.xml("view.xml").find("run")
        self.assertEqual(run.find("metric[@path='memory/held']").attrib,
                         dict(path="memory/held", combine="max", unit="B", label="Held", description="In buffers"))
        self.assertEqual(run.find("metric[@path='sent']").attrib,
                         dict(path="sent", combine="sum", description="To neighbours"))
        self.assertRegex(run.find("fact[@name='version']").get("value"), r"^\d+\.\d+\.\d+$")

    def test_a_status_and_its_text_come_back(self):
        self.assertEqual(printed(self.run_built("tests/bindings", ranks=1)),
                         [f'{NESTING} "never begun" ended, but was not open'])

    def test_a_program_without_mpi_gets_a_report(self):
        self.run_built("tests/without_mpi")
        self.assertEqual(self.column("calls"), {"": 1, "work": 1})


class OpenMP(Case):
    def test_a_parallel_region_goes_under_its_place_or_else_the_stage(self):
        self.run_built("tests/openmp", ranks=2)
        self.assertEqual(list(self.paths()), ["", "assemble", "assemble/kernel", "solve", "solve/kernel"])
        for path in "assemble/kernel", "solve/kernel":
            self.assert_row(self.paths()[path], calls=8, threads=4, time_mean_ns=SECOND, thread_time_mean_ns=4 * SECOND)
