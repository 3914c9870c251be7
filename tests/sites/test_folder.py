"""A site's folder, which strangers can write too, and which may be in any state."""
import contextlib
import os
import signal

from endings.cases import ODD_SYSTEM
from sites.cases import ALICE, BOB, ENDING, PLAIN, STAFF, Case, access, as_root, as_user
from support.harness import MPIEXEC, said

BATCH = {"JOB_ID": "7"}
PRIVATE = ["sh", "-c", 'umask 077; exec "$@"', "-"]
OPEN = ["sh", "-c", 'umask 0; exec "$@"', "-"]


class Faults(Case):
    def test_it_is_missing_or_no_folder(self):
        for path in self.site / "missing/%u", "/dev/null/%u", "/proc/nestlog", "/long" * 700:
            for ranks in None, 2:
                self.assert_untouched(self.job(PLAIN, ranks=ranks, options=["-o", path]), f"{ranks or 1}\n")
        self.assertEqual(list(self.folder.rglob("*")), [self.site])

    def test_it_is_full(self):
        (self.folder / "disk").write_text("full")
        full = {"LD_PRELOAD": ODD_SYSTEM, "ODD_DISK": "disk"}
        self.assert_untouched(self.job(PLAIN, ranks=None, env=full), "1\n")
        self.assertEqual(list(self.site.iterdir()), [])
        self.assert_untouched(self.job(PLAIN, env=full), "2\n")
        self.assertEqual((self.files(), self.runs("file")), (["disk", "site"], []))

    @as_root
    def test_its_server_never_answers(self):
        mount = ("command exec 9<>/dev/fuse && mount -i -t fuse -o fd=9,rootmode=40000,user_id=0,group_id=0 none site "
                 '|| exit 99; "$@"')
        command = self.in_site(MPIEXEC, "-n", 2, PLAIN)
        result = self.run_here("unshare", "--mount", "sh", "-c", mount, "-", *command, status=None)
        if result.returncode == 99 or result.stderr.startswith("unshare"):
            self.skipTest("this machine does not allow a mount with FUSE")
        self.assertEqual((result.returncode, result.stdout, result.stderr), (0, "2\n", ""))

    def test_debugging_says_what_is_wrong(self):
        result = self.job(PLAIN, ranks=None, options=["-o", "missing/"], env={"NESTLOG_DEBUG": "on"})
        self.assertRegex(result.stderr, r"cannot leave its recording in \S+/missing/\S+: No such file or directory")


@as_root
class Strangers(Case):
    def setUp(self):
        super().setUp()
        self.share_with_users()
        self.plain, self.alice = self.copy(PLAIN), as_user(ALICE, "alice")
        self.hers = self.folder / "hers"
        self.hers.mkdir()
        (self.hers / "thesis").write_text("years of work")
        for path in self.hers, self.hers / "thesis":
            os.chown(path, ALICE, ALICE)

    def her_job(self, *options, umask=()):
        result = self.job(self.plain, before=[*self.alice, *umask], options=options, env=BATCH)
        self.assert_untouched(result, "2\n")

    def plant(self, name, target):
        (self.site / name).symlink_to(target)
        os.lchown(self.site / name, BOB, BOB)

    def assert_hers_is_whole(self):
        self.assertEqual({path.name: path.read_text() for path in self.hers.iterdir()}, {"thesis": "years of work"})

    def test_only_the_owner_and_the_folders_group_can_read_whatever_the_umask(self):
        for umask in PRIVATE, OPEN:
            self.her_job("-o", f"{self.site}/%u/%j.xml", umask=umask)
            process = self.start_until_ready(*self.alice, *umask, *self.in_site(self.copy(ENDING), "hang"))
            process.terminate()
            self.assertEqual(self.finish(process).returncode, -signal.SIGTERM)
        found = [(path, access(path)) for path in self.site.rglob("*")]
        self.assertEqual({mode for path, mode in found if path.is_dir()}, {(ALICE, STAFF, 0o2750)})
        self.assertEqual({mode for path, mode in found if path.suffix in (".xml", ".spool") and path.is_file()},
                         {(ALICE, STAFF, 0o640)})
        self.assertEqual([path for path, mode in found if mode[2] & 0o027], [])
        reader = ["setpriv", f"--reuid={BOB}", f"--regid={STAFF}", "--clear-groups"]
        result = self.run_here(*reader, self.nestlog, "survey", self.site)
        self.assertRegex(result.stdout + result.stderr, r"^4 runs .*, 2 of them cut short")

    def test_without_the_setgid_bit_the_owners_group_gets_nothing(self):
        self.site.chmod(0o1777)
        self.her_job(umask=OPEN)
        self.assertEqual([access(path) for path in self.site.iterdir()], [(ALICE, ALICE, 0o600)])

    def test_a_folder_that_may_not_be_written(self):
        self.site.chmod(0o755)
        self.her_job()
        self.assertEqual(list(self.site.iterdir()), [])

    def test_whatever_stands_under_the_name_is_left_alone(self):
        name = self.site / "alice-7.xml.gz"
        for plant in (lambda: self.plant(name, self.hers / "thesis"), lambda: self.plant(name, self.hers / "new"),
                      lambda: os.mkfifo(name, 0o666), name.mkdir):
            plant()
            self.her_job()
            with contextlib.suppress(IsADirectoryError):
                name.unlink()
        self.assert_hers_is_whole()
        self.assertEqual(self.runs("user", "job"), [("alice", "7")] * 4)

    def test_a_strangers_link_or_folder_in_the_path_is_not_entered(self):
        self.plant("alice", self.hers)
        self.her_job("-o", f"{self.site}/%u/")
        self.her_job("-o", f"{self.site}/alice/")
        self.assert_hers_is_whole()
        (self.site / "alice").unlink()
        (self.site / "alice").mkdir()
        (self.site / "alice").chmod(0o2777)
        os.chown(self.site / "alice", BOB, BOB)
        self.her_job("-o", f"{self.site}/%u/")
        self.assertEqual(list((self.site / "alice").iterdir()), [])

    def test_users_share_no_folder_outside_a_batch_job(self):
        for user in self.alice, as_user(BOB, "bob"):
            self.job(self.plain, before=user, options=["-o", f"{self.site}/%j/%u.xml"])
        self.assertCountEqual(self.runs("user"), [("alice",), ("bob",)])

    def test_the_sites_own_link_is_followed(self):
        (self.folder / "current").symlink_to(self.site)
        self.her_job("-o", "current")
        self.assertEqual(self.runs("user"), [("alice",)])

    def test_nestlog_run_follows_no_planted_link_either(self):
        self.plant("run.xml", self.hers / "thesis")
        self.plant("run.spool", self.hers)
        self.plant("way", self.hers)
        run = [*self.alice, self.nestlog, "run", "-o"]
        result = self.run_here(*run, "site/run.xml,site/way/run.xml", self.plain)
        self.assertIn("cannot write site/way/run.xml: another user has put a link in its path", said(result))
        self.run_here(*run, "site/run.xml", self.copy(ENDING), "crash", 0, status=-signal.SIGSEGV)
        self.assert_hers_is_whole()
