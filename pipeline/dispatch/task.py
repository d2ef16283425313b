"""A scan in progress: its tasks, and how their ends add up to the scan's end."""

import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field

from foreread.model.report import Report
from foreread.model.settings import Settings
from foreread.pipeline.child.wire import SALVAGE, Order
from foreread.pipeline.dispatch.budget import Budget, Usage
from foreread.pipeline.intake.blobs import Blob
from foreread.pipeline.intake.inputs import Input, Opened
from foreread.pipeline.results.tree import Node

OnProgress = Callable[[int, int], None]  # tasks done, tasks known
OnSeconds = Callable[[float, float], None]  # of recordings: done, known


@dataclass(eq=False)
class Scan:
    """One input on its way through the pool."""

    item: Input
    settings: Settings
    keep_text: bool
    on_progress: OnProgress | None
    on_deep_only: Callable[[], None] | None
    on_seconds: OnSeconds | None = None

    def __post_init__(self) -> None:
        self.budget = Budget(self.settings)
        self.future: Future[Report] = Future()
        self.sha256: str | None = None
        self.lock = threading.Lock()
        self._known = 0
        self._open: Counter[bool] = Counter()  # by lane
        self._seconds_done = self._seconds_known = 0.0

    def count_seconds(self, done: float = 0.0, known: float = 0.0) -> None:
        with self.lock:
            self._seconds_done += done
            self._seconds_known += known
            if self.on_seconds and (done or known):  # under the lock, so that the calls keep their order
                self.on_seconds(min(self._seconds_done, self._seconds_known), self._seconds_known)

    def task_added(self, deep: bool) -> None:
        with self.lock:
            self._known += 1
            self._open[deep] += 1

    def task_ran(self, deep: bool) -> None:
        with self.lock:
            self._open[deep] -= 1
            known, fast, slow = self._known, self._open[False], self._open[True]
            on_deep_only = self.on_deep_only if slow and not fast else None
            if on_deep_only:
                self.on_deep_only = None
        if on_deep_only:
            on_deep_only()
        if self.on_progress:
            self.on_progress(known - fast - slow, known)


@dataclass(slots=True)
class TaskState:
    """How far a task has come. Once `unfinished` is 0, the last three describe it and all below it."""

    opened: Opened | None = None
    video: Blob | None = None  # kept for the frames of its spoken findings
    cache_key: bytes | None = None
    seconds: float = 0.0  # of a recording, that it set out with
    seconds_left: float = 0.0  # those neither done nor handed down
    unfinished: int = 1  # itself, and the tasks just below it
    usage: dict[str, float] = field(default_factory=dict)
    height: int = 0
    repeatable: bool = True  # another try would give the same answer


@dataclass(slots=True, eq=False)
class Task:
    """One trip to a worker. What is learnt goes into `node`."""

    scan: Scan
    parent: "Task | None"
    order: Order
    content: Input | Blob  # let go of once it is read
    node: Node = field(default_factory=Node)
    state: TaskState = field(default_factory=TaskState)

    @property
    def seconds_allowed(self) -> float:
        """Text that was read before time ran out is still scanned."""
        return self.scan.settings.timeout if self.order.reader == SALVAGE else self.scan.budget.seconds_left

    def charge(self, usage: Usage) -> str | None:
        """Take it from the input's budget. Returns the limit that stands in the way, if one does."""
        if limit := self.scan.budget.charge(usage):
            return limit
        with self.scan.lock:
            self._add(usage)
        return None

    def hand_down(self, seconds: float, job: "Task") -> None:
        """A job's seconds come out of this task's own. Only those of a part are new to the scan."""
        if self.order.reader is None:
            self.scan.count_seconds(known=seconds)
        else:
            seconds = min(seconds, self.state.seconds_left)
            self.state.seconds_left -= seconds
        job.state.seconds = job.state.seconds_left = seconds

    def reach(self, share: float) -> None:
        left = min(self.state.seconds_left, self.state.seconds * max(0.0, 1 - share))
        done, self.state.seconds_left = self.state.seconds_left - left, left
        if done > 0:
            self.scan.count_seconds(done)

    def expect_child(self) -> None:
        with self.scan.lock:
            self.state.unfinished += 1

    def count_down(self, finished_child: "Task | None") -> bool:
        """Note that this task has run, or that a child is finished. True if that was the last."""
        state = self.state
        with self.scan.lock:
            if child := finished_child:
                self._add(child.state.usage)
                state.height = max(state.height, child.state.height + child.order.nesting - self.order.nesting)
                state.repeatable &= child.state.repeatable
            state.unfinished -= 1
            return state.unfinished == 0

    def _add(self, usage: Usage) -> None:
        for limit, amount in usage.items():
            self.state.usage[limit] = self.state.usage.get(limit, 0) + amount
