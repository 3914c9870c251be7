"""Runs one file of tests for CTest, so that a skipped test never passes for one that ran.

Each is added to skipped.txt in the build, with its reason, and if none ran the status is the one for "Skipped".
Where NESTLOG_MAY_SKIP is set, a reason that does not match it is a failure.
"""
import os
import re
import sys
import unittest

from support.harness import BUILD

SKIPPED = 77


def main(file):
    result = unittest.main(module=None, argv=["unittest", file], exit=False).result
    allowed = os.environ.get("NESTLOG_MAY_SKIP", "")
    forbidden = [f"{test.id()}: {reason}" for test, reason in result.skipped if not re.search(allowed, reason)]
    with open(BUILD / "skipped.txt", "a") as log:
        log.writelines(f"{test.id()}: {reason}\n" for test, reason in result.skipped)
    for line in forbidden:
        print(f"must not be skipped here: {line}")
    if forbidden or not result.wasSuccessful() or not result.testsRun:
        return 1
    return SKIPPED if len(result.skipped) >= result.testsRun else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
