"""What the tests of a site share."""
import os
import shutil
import stat
import unittest

from endings import cases
from support.harness import BUILD, MPIEXEC, NESTLOG, parse_csv

PLAIN = BUILD / "tests/adapters/plain"
ENDING = cases.PROGRAMS / "ending"
PYTHON = "/usr/bin/python3"  # which has Debian's mpi4py
ALICE, BOB, STAFF = 51001, 51002, 51100  # each user has a group of the same number
as_root = unittest.skipIf(os.geteuid(), "this machine's user cannot act as others")


def as_user(number, name):
    return ["setpriv", f"--reuid={number}", f"--regid={number}", "--clear-groups", "env", f"USER={name}", "HOME=/tmp"]


def access(path):
    status = path.lstat()
    return status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode)


class Case(cases.Case):
    nestlog = NESTLOG

    def setUp(self):
        super().setUp()
        self.site = self.folder / "site"
        self.site.mkdir()

    def share_with_users(self):
        """The build may lie where only its owner can read."""
        self.folder.chmod(0o777)
        self.nestlog = self.install("prefix")
        os.chown(self.site, 0, STAFF)
        self.site.chmod(0o3753)

    def copy(self, program):
        return shutil.copy(program, self.folder)

    def code(self, *options):
        return self.run_here(self.nestlog, "env", *(options if "-o" in options else ["-o", self.site, *options])).stdout

    def in_site(self, *command, options=()):
        """The command, as a shell would run it in which the site is on."""
        return ["sh", "-euc", self.code(*options) + 'exec "$@"', "-", *command]

    def job(self, *command, ranks=2, options=(), before=(), **settings):
        launcher = [MPIEXEC, "-n", ranks] if ranks else []
        return self.run_here(*before, *self.in_site(*launcher, *command, options=options), **settings)

    def assert_untouched(self, result, output):
        self.assertEqual((result.stdout, result.stderr), (output, ""))

    def runs(self, *columns):
        result = self.run_here(NESTLOG, "survey", self.site, "-o", "csv:-")
        self.assertEqual(result.stderr, "")
        return [tuple(row[column] for column in columns) for row in parse_csv(result.stdout)]

    def convert(self, format):
        profile, = self.site.iterdir()
        return self.run_here(NESTLOG, "convert", profile, "-o", f"{format}:-").stdout
