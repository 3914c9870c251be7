"""Stands for the page's tests where they cannot run."""
import unittest


class Absent(unittest.TestCase):
    def test_the_page(self):
        self.skipTest("needs Node.js, Chromium, Firefox and npm ci")
