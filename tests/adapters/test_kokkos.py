"""The Kokkos adapter, on the Kokkos of Debian's Trilinos."""
from adapters import profiled
from support.harness import NESTLOG, PYTHON, unsanitized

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

    def test_a_fence_is_an_event_unless_it_is_for_the_tool(self):
        """Debian's Kokkos has no device, and so tells of none. These are the calls of Kokkos 4."""
        self.profile(PYTHON, "-c", """if True:
            import ctypes, os
            tool, token = ctypes.CDLL(os.environ["KOKKOS_TOOLS_LIBS"]), ctypes.c_uint64()
            tool.kokkosp_init_library(0, 0, 0, None)
            for name in b"Kokkos::Tools::invoke_kokkosp_callback: Kokkos Profile Tool Fence", b"before the halo":
                tool.kokkosp_begin_fence(name, 0, ctypes.byref(token))
                tool.kokkosp_end_fence(token)
            """)
        self.assertEqual(self.calls(), {"before the halo": 1})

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
