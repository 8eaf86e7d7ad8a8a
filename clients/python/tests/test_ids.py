import json
import re
import unittest
from pathlib import Path

from jeongbon import ids

GOLDEN = Path(__file__).parents[3] / "test/fixtures/golden-ids.json"


class GoldenVectors(unittest.TestCase):
    def test_every_vector(self):
        vectors = json.loads(GOLDEN.read_text(encoding="utf-8"))
        self.assertGreater(len(vectors), 40)
        for vector in vectors:
            name = re.sub("[A-Z]", lambda letter: f"_{letter[0].lower()}", vector["function"])
            with self.subTest(vector["about"]):
                self.assertEqual(getattr(ids, name)(*vector["arguments"]), vector["expected"])

    def test_a_number_is_no_part_of_an_id(self):
        self.assertRaises(TypeError, ids.hash_of, "a", 1)
