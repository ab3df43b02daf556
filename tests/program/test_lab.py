"""`warpline lab`. Speeds differ from run to run, so these look at checks, forms and consistency."""
import json
import pathlib
import unittest

from program import ProgramTest


class Lab(ProgramTest):
    def test_every_experiment_checks_out(self):
        names = [line.split()[0] for line in self.warpline("lab", "--list").stdout.splitlines()]
        done = self.warpline("lab", "--quick", "--json", "--html", "lab.html", says="[15/15]")
        experiments = {each["name"]: each for each in json.loads(done.stdout)["experiments"]}
        self.assertEqual(list(experiments), names)
        page = pathlib.Path("lab.html").read_text()
        for name, experiment in experiments.items():
            self.assertTrue(experiment["ok"], name)
            self.assertIn(experiment["effect"], ("shown", "absent"))
            self.assertRegex(experiment["sentence"], r"\d.*\.$")
            self.assertNotRegex(experiment["sentence"], r"\b(nan|inf)\b")
            self.assertTrue(experiment["figures"] and experiment["series"], name)
            for series in experiment["series"]:
                self.assertGreater(len(series["points"]), 1, name)
                self.assertTrue(all(x > 0 and y > 0 for x, y in series["points"]), name)
            self.assertIn(f"id='{name}'", page)

        unrolling = experiments["unrolling"]
        rates = [y for _, y in unrolling["series"][0]["points"]]
        self.assertAlmostEqual(unrolling["figures"]["gain"] * rates[0] / max(rates), 1, 3)
        self.assertEqual(unrolling["effect"] == "shown", unrolling["figures"]["gain"] >= 1.25)
        absent = sum(each["effect"] == "absent" for each in experiments.values())
        self.assertEqual(page.count("The effect is absent"), absent)
        self.assertNotRegex(page, r"<script|<link|src=")

    def test_draws_only_what_is_named(self):
        text = self.warpline("lab", "--quick", "banks", "banks").stdout
        self.assertEqual(text.count("== "), 1)
        self.assertRegex(text, r"padded to an odd stride\n +1 \|#+ \d")
        self.assertLessEqual(max(map(len, text.splitlines())), 80)

    def test_lists_the_choices_for_an_unknown_name(self):
        self.warpline("lab", "bank", status=2, says="there are: divergence coalescing banks")

    def test_refuses_an_unwritable_page_before_measuring(self):
        done = self.warpline("lab", "--html", "missing/lab.html", status=1, says="missing/lab.html")
        self.assertNotIn("measuring", done.stderr)


if __name__ == "__main__":
    unittest.main()
