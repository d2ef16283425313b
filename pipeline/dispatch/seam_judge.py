"""Judges the text around a seam: here if the rules suffice, and in a worker if the encoder has a window to read."""

from collections.abc import Sequence

from foreread.engine.core import Engine, Judgement
from foreread.model.text import Segment
from foreread.model.vocabulary import GapReason
from foreread.pipeline.child import journal
from foreread.pipeline.child.wire import SALVAGE, Kind, Order
from foreread.pipeline.dispatch.task import Scan, Task
from foreread.pipeline.dispatch.task_runner import TaskRunner
from foreread.pipeline.intake.inputs import describe
from foreread.pipeline.pool.lanes import Pool


def judge_seam(engine: Engine, pool: Pool, part: Task, segments: Sequence[Segment]) -> Judgement:
    scan, genre = part.scan, part.order.genre
    if judgement := engine.scan_unless_window(segments, genre):
        return judgement
    if scan.future.done() or scan.budget.seconds_left <= 0:
        gap = GapReason.TIMEOUT, scan.budget.describe_time_limit()
    else:
        try:
            return _in_a_worker(engine, pool, part, segments)
        except OSError as error:
            gap = GapReason.ERROR, f"the text between two of its jobs could not be judged: {describe(error)}"
    matches, gaps = engine.scan_without_encoder(segments, genre)
    return Judgement(matches, [*gaps, gap])


def _in_a_worker(engine: Engine, pool: Pool, part: Task, segments: Sequence[Segment]) -> Judgement:
    # A scan of its own, since only one that keeps its text is told what a match cuts.
    aside = Scan(part.scan.item, part.scan.settings, True, None, None)
    aside.budget = part.scan.budget
    task = Task(aside, None, Order("", SALVAGE, genre=part.order.genre), b"")
    with pool.worker(part.scan, Kind.FAST) as worker:
        TaskRunner(task, journal.of(segments), worker, engine.rules, _refuse).run(None)
    named = [number for match in task.node.matches for number in (match.segment, *(cut.segment for cut in match.cuts))]
    if not all(0 <= number < len(segments) for number in named):
        raise OSError("its worker sent a reply that makes no sense")
    return Judgement(task.node.matches, task.node.gaps)


def _refuse(_task: Task) -> None:
    raise ValueError("judging text starts no other task")
