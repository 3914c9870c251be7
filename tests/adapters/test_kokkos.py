"""The Kokkos adapter, on the Kokkos of Debian's Trilinos."""
from adapters import profiled
from support.harness import NESTLOG, unsanitized

MEMORY = "kokkos/memory/Host"


class Kokkos(profiled.Case):
    def profile_calls(self):
        result = self.profile(self.program("kokkos_calls", "needs Debian's Trilinos, with its Open MPI"))
        self.assertEqual((result.stdout, result.stderr), ("", ""))

    def test_kernels_are_events_under_a_timer_of_trilinos(self):
        self.profile_calls()
        self.assertEqual({path: ns for path, ns in self.column("time_mean_ns").items() if path.startswith("timer")},
                         {"timer": 3333, "timer/for": 3, "timer/reduce": 30, "timer/scan": 300,
                          "timer/Unlabelled": 1000, "timer/Unlabelled\\/Edges": 2000})

    def test_a_copy_has_its_bytes_and_a_region_the_most_that_was_held(self):
        self.profile_calls()
        for region, size in ("large", 4000), ("small", 1000):
            self.assert_row(self.paths()[f"{region}/deep_copy Host to Host"], calls=1, **{"kokkos/bytes_copied": size})
            self.assert_row(self.paths()[region], **{MEMORY: 2 * size})

    def test_the_example_has_kernels_and_mpi_calls_in_one_tree(self):
        result = self.profile(self.built("bin/jacobi_kokkos"), ranks=2)
        self.assertEqual((result.stdout, result.stderr), ("mean 0.500\n" * 2, ""))
        self.assertEqual({path: calls for path, calls in self.calls().items() if path.startswith("step/")},
                         {f"step/{name}": 40 for name in ("sweep", "deep_copy Host to Host", "sum", "MPI_Allreduce")})

    def stand_in(self, *scenes, **env):
        """Debian's Kokkos is old, and has no device."""
        result = self.profile(profiled.PROGRAMS / "kokkos_protocol", *scenes, flags=["-o", "run.xml"], env=env)
        self.assertEqual(result.stderr, "")
        fact = self.xml().find("run/fact[@name='NESTLOG_FENCE']")
        return result.stdout, None if fact is None else fact.get("value")

    def test_only_the_programs_own_fences_happen(self):
        self.assertEqual(self.stand_in("nested", "fence"), ("0 fences\n", None))
        self.assertEqual(self.calls(), {"outer": 1, "outer/region": 1, "outer/region/inner": 1, "before the halo": 1})

    def test_the_report_says_that_a_devices_kernels_lack_its_time(self):
        self.assertEqual(self.stand_in("device"),
                         ("0 fences\n", "off, so device time is not in the events of Kokkos's kernels"))
        self.assertIn("device time is not in", self.run_here(NESTLOG, "show", "run.xml").stdout)

    def test_a_fence_that_was_asked_for_is_never_inside_a_kernel(self):
        self.assertEqual(self.stand_in("nested", "device", NESTLOG_FENCE="cuda"), ("4 fences\n", "cuda"))

    def variables(self, *command, **env):
        listed = self.run_here(NESTLOG, "run", *command, "env", env=env).stdout.splitlines()
        return [line.rpartition("/")[2] if "nestlog" in line else line for line in listed if line.startswith("KOKKOS")]

    @unsanitized
    def test_a_new_kokkos_gets_no_variable_that_it_would_complain_of(self):
        self.assertEqual(self.variables(), ["libnestlog-kokkos.so"])

    @unsanitized
    def test_another_tool_keeps_its_place(self):
        for name in "KOKKOS_TOOLS_LIBS", "KOKKOS_PROFILE_LIBRARY":
            self.assertEqual(self.variables(**{name: "other.so"}), [f"{name}=other.so"])
            self.assertEqual(self.variables("env", f"{name}=other.so"), [f"{name}=other.so"])
