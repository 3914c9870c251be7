"""What is said of patterns of messages and of hung jobs, which are written into a profile as the format has them."""
import re

from command.cases import CommandCase, seconds
from support.harness import started

OTHER, SEND, RECEIVE, COLLECTIVE = range(1, 5)
ANY, NOT_KNOWN = -1, -2


def operation(kind, peer=ANY, tag=0, awaited=1, members=(0, 4, 1), serial=5):
    return " ".join(map(str, [kind, awaited, peer + 2, tag + 2, *members, serial]))


def pending(rank, *operations, age=10, heard=100, flags='blocked="true"'):
    return f'<pending rank="{rank}" {flags} heard="{heard}" age="{seconds(age)}" values="{";".join(operations)}"/>'


class Edited(CommandCase):
    """Four ranks work for 7 s and then spend 3 s in MPI_Sendrecv."""

    def setUp(self):
        super().setUp()
        script = started().call("work", 0, seconds(7)).call("MPI_Sendrecv", seconds(7), seconds(10), "mpi")
        self.plain = self.read(self.record(script.mpi_finalize(), 4, NESTLOG_TIMELINE="off"))

    def show(self, in_run, text=None):
        self.write("run.xml", (text or self.plain).replace("<metric ", in_run + "<metric ", 1))
        self.assert_valid()
        return self.nestlog("show", "run.xml", "--findings", env={"COLUMNS": "1000"})


class Hangs(Edited):
    def told(self, *waiters):
        return re.findall(r"^rank.* waits?\b.*", self.show("".join(waiters)), re.MULTILINE)

    def test_deadlocks(self):
        self.assertEqual(self.told(*(pending(rank, operation(SEND, (rank + 1) % 4, rank)) for rank in range(4))), [
            "rank 0 waits for rank 1 (tag 0), which waits for rank 2 (tag 1), which waits for rank 3 (tag 2), which "
            "waits for rank 0 (tag 3): a deadlock"])
        self.assertEqual(self.told(*(pending(rank, operation(COLLECTIVE, tag=1 + (rank == 2))) for rank in range(4))), [
            "rank 0 waits for rank 2, which waits for rank 0: a deadlock", "ranks 1 and 3 wait for rank 2"])
        self.assertEqual(self.told(pending(1, operation(RECEIVE, 1), flags='blocked="true" threads="true"')), [
            "rank 1 waits for rank 1 (tag 0): a deadlock, unless another thread is yet to call MPI"])
        self.assertEqual(self.told(pending(0, operation(RECEIVE, 1, serial=4)),
                                   *(pending(rank, operation(COLLECTIVE)) for rank in (1, 2, 3)))[0],
                         "rank 0 waits for rank 1 (tag 0), which waits for rank 0: a deadlock")
        self.assertIn("a deadlock", self.told(*(pending(rank, operation(RECEIVE)) for rank in range(4)))[0])

    def test_a_job_that_may_go_on_is_never_called_deadlocked(self):
        for_0, for_1 = operation(RECEIVE, 0), operation(RECEIVE, 1)
        self.assertIn("a deadlock", self.told(pending(0, for_1), pending(1, for_0))[0])
        for reason, waiters in {
            "a long transfer": [pending(0, for_1), pending(1, operation(SEND, 0))],
            "a long transfer to any source": [pending(0, operation(RECEIVE, ANY, ANY, members=(0, 2, 1))),
                                              pending(1, operation(SEND, 0, 3, 0, members=(0, 2, 1)), for_0)],
            "a send that was begun earlier": [pending(0, for_1), pending(1, for_0, operation(SEND, 0, awaited=0))],
            "a long collective": [pending(rank, operation(COLLECTIVE)) for rank in range(4)],
            "the others have left it": [pending(rank, operation(COLLECTIVE, tag=rank > 0, serial=5 + (rank > 0)))
                                        for rank in range(4)],
            "one has left it for a receive": [pending(0, for_1),
                                              *(pending(rank, operation(COLLECTIVE)) for rank in (1, 2, 3))],
            "any rank may yet send": [pending(0, operation(RECEIVE)), pending(1, for_0)],
            "members that are not known": [pending(0, operation(COLLECTIVE, members=(0, 2, 0))), pending(1, for_0)],
            "a rank that works may free them": [pending(0, for_1, operation(RECEIVE, 2)), pending(1, for_0)],
            "a file": [pending(0, for_1, operation(OTHER, NOT_KNOWN)), pending(1, for_0)],
            "another thread uses MPI": [pending(0, for_1, flags=""), pending(1, for_0)],
            "not still for long": [pending(0, for_1, age=1.5), pending(1, for_0)],
            "one died before the other came": [pending(0, for_1, heard=50), pending(1, for_0)],
        }.items():
            told = self.told(*waiters)
            self.assertTrue(told, reason)
            self.assertNotIn("deadlock", "".join(told), reason)

    def test_a_collective_names_those_who_have_not_come(self):
        self.assertEqual(self.told(*(pending(rank, operation(COLLECTIVE)) for rank in (0, 1, 3))),
                         ["ranks 0-1 and 3 wait for rank 2"])
        self.assertEqual(self.told(pending(0, operation(RECEIVE, 1), age=0.5)), [])


class Messages(Edited):
    def first(self, pairs, messages, size, hosts=None):
        """Each pair has this many messages of this size."""
        senders = sorted({sender for sender, _ in pairs})
        amounts = f"{messages} {messages * size}"
        matrix = ";".join(f"{sender} {receiver} {amounts}" for sender, receiver in sorted(pairs))
        rows = "".join(f'<sent from="{sender}" values="{receiver} {amounts}"/>' for sender, receiver in sorted(pairs))
        calls = len(pairs) * messages
        sizes = f'<sizes values="{size.bit_length()} {calls} {seconds(12)} {calls * size}"/>'
        text = re.sub('(name="MPI_Sendrecv"[^>]*>)', r"\1" + sizes, self.plain, count=1)
        if hosts:
            facts = "".join(f'<fact kind="host" name="n{ranks[0]}" ranks="{ranks}"/>' for ranks in hosts)
            text = re.sub('<fact kind="host"[^>]*>', facts, text)
        shown = self.show(f'<messages block="1" count="{len(senders)}" peers="{len(pairs)} 1 0 3 0 0">'
                          f'<matrix values="{matrix}"/>{rows}</messages>', text)
        return re.search(r"^1\. (.*)", shown, re.MULTILINE)[1], shown

    def test_each_fault_and_its_healthy_twin(self):
        ring, partners = [(rank, (rank + 1) % 4) for rank in range(4)], [(rank, rank ^ 1) for rank in range(4)]
        everybody = [(sender, receiver) for sender in range(4) for receiver in range(4) if sender != receiver]
        self.assertRegex(self.first(ring, 10**6, 8)[0],
                         r"^Very many small messages: a rank sends 1.00M with a mean of 8 B. .* 3.00 s \(30.0%")
        self.assertRegex(self.first(partners, 1000, 10**6, ["0,2", "1,3"])[0],
                         "^Heavy traffic between hosts: 100.0% of the 1.00 GB that a rank sends")
        self.assertRegex(self.first([(1, 0), (2, 0), (3, 0), (0, 1)], 1000, 4096)[1],
                         "Everybody sends to rank 0 .*: it gets 100.0% of the other ranks' messages, from each 1000 ")
        for healthy in ((ring, 1000, 8), (ring, 10**6, 4096), (partners, 1000, 10**6, ["0-1", "2-3"]),
                        (everybody, 1000, 10**6, ["0", "1", "2-3"]), (everybody, 1000, 10**6, ["0,2", "1,3"])):
            self.assertNotRegex(self.first(*healthy)[1], "small messages|between hosts|Everybody", healthy)
