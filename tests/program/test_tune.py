"""`warpline tune`. Which values win is for the device to say, so these test what surrounds that."""
import json
import pathlib
import unittest

from program import ProgramTest

HOST, GPU = 1, 2  # processes of a trace
AXPBY_CANDIDATES = 4


class Tune(ProgramTest):
    def tune(self, *words, **expected):
        return self.warpline("tune", *words, env={"WARPLINE_CACHE": "cache"}, **expected)

    def test_it_keeps_only_what_is_faster_and_results_stay_right(self):
        row, = json.loads(self.tune("axpby", "--size", 5000, "--from-portable", "--json").stdout)["operations"]
        self.assertLessEqual(row["tuned_ms"], row["start_ms"])
        self.assertTrue(not row["changed"] or row["tuned_ms"] < row["shipped_ms"])
        self.warpline("compare", "axpby", "--size", 777, env={"WARPLINE_CACHE": "cache"})
        self.tune("--reset")

    def test_scouts_compile_each_candidate_and_run_nothing(self):
        self.warpline("tune", "axpby", "--size", 5000, "--dry-run",
                      env={"WARPLINE_CACHE": "cache", "WARPLINE_TRACE": "trace", "OMP_NUM_THREADS": "2"})
        tuner, *scouts = ([(span["pid"], span["name"]) for span in json.loads(path.read_text())
                           if span["ph"] == "X"] for path in sorted(pathlib.Path().glob("trace*")))
        compiles = [spans.count((HOST, "compile axpby_f32")) for spans in scouts]
        self.assertEqual(len(scouts), 2)
        self.assertGreater(min(compiles), 0)
        self.assertGreaterEqual(sum(compiles), AXPBY_CANDIDATES)
        self.assertIn(GPU, dict(tuner))
        self.assertNotIn(GPU, dict(scouts[0] + scouts[1]))

    def test_misuse(self):
        self.tune("qsort", status=2, says="choose from: axpby sum")
        self.tune("--size", 10, status=2, says="one operation")
        self.warpline("tune", "--reset", env={"WARPLINE_CACHE": ""}, status=1, says="set WARPLINE_CACHE")
        self.warpline("tune", env={"WARPLINE_TUNING": "a=b"}, status=1, says="name=16")


unittest.main()
