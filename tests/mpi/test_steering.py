"""Fences, and names that are left out."""
import re

from support.harness import NESTLOG, Case, alone, said, started

FENCED, UNFENCED = {"step/flux": 20, "step/copy": 300}, {"step/flux": 0, "step/copy": 321}


class Fences(Case):
    def outcome(self, gpu, *arguments, **settings):
        result = self.run_built("tests/kernels", self.built(f"tests/mpi/libstand_in_{gpu}.so"), *arguments, **settings)
        self.assertEqual(result.stdout, "")
        times, fact = self.column("time_mean_ns"), self.xml().find("run/fact[@name='NESTLOG_FENCE']")
        return {path: times[path] for path in FENCED}, None if fact is None else fact.get("value")

    def test_kernels_count_where_they_were_launched_and_no_runtime_is_started(self):
        for gpu in "cuda", "hip":
            self.assertEqual(self.outcome(gpu, NESTLOG_FENCE=f" {gpu.upper()}"), (FENCED, gpu))
        self.assertEqual(self.outcome("cuda", "own"), (FENCED, "the program's own"))

    def test_the_profile_says_when_there_was_no_fence(self):
        self.assertEqual(self.outcome("cuda"), (UNFENCED, None))
        self.assertEqual(self.outcome("cuda", NESTLOG_FENCE="hip"),
                         (UNFENCED, "not fenced, for want of that runtime"))
        self.assertEqual(said(self.play(alone().finalize(), NESTLOG_FENCE="on")),
                         ["NESTLOG_FENCE=on is ignored: it must be cuda, hip or off"])


class Exclusions(Case):
    def test_their_time_children_and_amounts_go_to_the_parent(self):
        script = started().begin("solve").begin("[Tiny stage]").begin("flux").add("flops", 5).call("inner", 1, 3)
        script.at(7).end("flux").end("[Tiny stage]").call("flux limiter", 7, 8).at(10).end("solve").mpi_finalize()
        result = self.play(script, 2, NESTLOG_EXCLUDE=" FLUX, ,tiny*,Main Stage")
        self.assertEqual((result.stdout, said(result)),
                         ("", ['"Main Stage" in NESTLOG_EXCLUDE matched no event or stage that could be left out']))
        self.assertEqual(self.column("self_mean_ns"), {"": 0, "solve": 7, "solve/inner": 2, "solve/flux limiter": 1})
        self.assert_row(self.paths()["solve"], flops=10)
        self.assertEqual(self.xml().find("run/fact[@name='NESTLOG_EXCLUDE']").get("value"), "FLUX, ,tiny*,Main Stage")

    def test_each_item_that_matches_on_no_rank_is_reported(self):
        script = started()
        script.on(1).call("flux", 0, 5)
        self.assertEqual(said(self.play(script.mpi_finalize(), 2, NESTLOG_EXCLUDE="flx,flux,f*,halo?")), [
            f'"{item}" in NESTLOG_EXCLUDE matched no event or stage that could be left out'
            for item in ("flx", "halo?")])

    def test_the_setting_that_the_finding_prints_works(self):
        script = alone()
        for call in range(2000):
            script.call("it's Map<int, größe>::" + "long" * 30, 100 * call, 100 * call + 60)
        self.play(script.call("rest", 200000, 200001).finalize())
        setting = re.search("NESTLOG_EXCLUDE='(.*)'",
                            self.run_here(NESTLOG, "show", "run.xml", env={"COLUMNS": "1000"}).stdout)[1]
        self.assertNotIn("'", setting)
        self.play(script, NESTLOG_EXCLUDE=setting)
        self.assertEqual(list(self.paths()), ["", "rest"])
