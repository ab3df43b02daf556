"""`warpline inspect` and `warpline info`."""
import json
import pathlib
import unittest

from program import SOURCE, ProgramTest

PARTICLES = SOURCE / "tests" / "program" / "kernels" / "particles.comp"


class Inspect(ProgramTest):
    def test_gives_offsets_strides_and_uses(self):
        kernel = json.loads(self.warpline("inspect", PARTICLES, "--json").stdout)
        ubo, particles = kernel["arguments"]
        self.assertEqual([(each["name"], each["binding"], each["writes"]) for each in (ubo, particles)],
                         [("ubo", 0, False), ("particles", 1, True)])
        self.assertEqual([member["offset"] for member in ubo["members"]], [0, 16])
        array = particles["members"][0]
        self.assertEqual(array["stride"], 48)
        self.assertEqual([member["offset"] for member in array["members"]], [0, 12, 16, 28, 32])
        self.assertRegex(self.warpline("inspect", PARTICLES).stdout, r"velocity +vec3 +offset 16")

    def test_follows_constants_even_past_the_limits_of_the_device(self):
        pathlib.Path("k.comp").write_text("""#version 450
            layout(local_size_x_id = 0) in;
            layout(constant_id = 7) const float GAIN = 0.5;
            shared float tile[2 * gl_WorkGroupSize.x];
            void main() { tile[0] = GAIN; }""")
        kernel = json.loads(self.warpline("inspect", "k.comp", "local_size_x=50000", "--json").stdout)
        self.assertEqual((kernel["workgroup_size"], kernel["shared_memory"]), ([50000, 1, 1], 400000))
        self.assertEqual({each["name"]: (each["id"], each["value"]) for each in kernel["constants"]},
                         {"local_size_x": (0, 50000), "GAIN": (7, 0.5)})
        self.warpline("inspect", "k.comp", "gain=1", status=1, says="there is no 'gain'")
        self.warpline("inspect", status=2, says="needs a kernel")


class Info(ProgramTest):
    def test_lists_devices_as_text_and_json(self):
        devices = json.loads(self.warpline("info", "--json").stdout)["devices"]
        chosen, = (device for device in devices if device["chosen"])
        self.assertIn("basic", chosen["subgroups"]["operations"])
        text = self.warpline("info").stdout
        for device in devices:
            self.assertIn(f"{device['index']}: {device['name']}", text)
        self.assertIn(f"shared_memory {chosen['limits']['shared_memory']}", text)

    def test_shows_the_minimum_profile(self):
        done = self.warpline("info", "--json", env={"WARPLINE_LIMITS": "minimum"})
        chosen, = (device for device in json.loads(done.stdout)["devices"] if device["chosen"])
        self.assertEqual((chosen["limits"]["group_invocations"], chosen["features"]["f64"]), (128, False))


if __name__ == "__main__":
    unittest.main()
