"""Takes inputs, fans their parts and jobs out to the lanes, and gathers one report for each."""

import functools
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress

from foreread.engine.core import Genre, load_engine
from foreread.engine.detecting.secrets import mask_secrets
from foreread.model.errors import ForereadError
from foreread.model.report import Report
from foreread.model.settings import Settings
from foreread.model.vocabulary import GapReason
from foreread.pipeline.child.wire import STILLS, Kind, Order
from foreread.pipeline.dispatch.cache import Cache, Entry
from foreread.pipeline.dispatch.seam_judge import judge_seam
from foreread.pipeline.dispatch.stills import add_stills, task_for_stills
from foreread.pipeline.dispatch.task import OnProgress, OnSeconds, Scan, Task
from foreread.pipeline.dispatch.task_runner import TaskRunner
from foreread.pipeline.inline import node_of_name
from foreread.pipeline.intake import blobs
from foreread.pipeline.intake.inputs import CHANGED, Input, describe, open_input
from foreread.pipeline.models.speech import ensure_model
from foreread.pipeline.pool.lanes import Pool, worker_count
from foreread.pipeline.results.assembly import assemble
from foreread.pipeline.results.seams import scan_seams
from foreread.pipeline.results.tree import Branch, Node
from foreread.pipeline.sandbox.confine import why_unavailable
from foreread.workers.contract import SpeechModel, UnreadableError
from foreread.workers.formats import is_recording

# Gaps that depend on the content alone. Any other may go away on another try, so it is never cached.
_LASTING_GAPS = {
    GapReason.ENCRYPTED,
    GapReason.UNKNOWN_FORMAT,
    GapReason.MALFORMED,
    GapReason.NEEDS_DEEP,
    GapReason.ILLEGIBLE,
}
_MODEL_RETRY_SECONDS = 300
_TRANSCRIBER = "foreread.workers.media.transcription:read"
_HINT = "check the space in the temporary folder, and run 'foreread doctor'"


class Dispatcher:
    def __init__(self, settings: Settings) -> None:
        if settings.require_sandbox and (cause := why_unavailable()):
            raise ForereadError(f"--require-sandbox: nothing was read, because {cause}")
        self.capacity = 4 * worker_count(settings)
        self._settings = settings
        self._sandboxed = why_unavailable() is None
        self._engine = load_engine(settings)
        self._cache = Cache(settings, self._engine.version, self._sandboxed)
        self._pool = Pool(settings)
        self._scans: dict[Future[Report], Scan] = {}
        self._closing = threading.Lock()
        self._closed = False
        self._model_lock = threading.Lock()
        self._model_failures: dict[str, tuple[float, str]] = {}

    def submit(
        self,
        item: Input,
        *,
        deep: bool,
        keep_text: bool,
        on_progress: OnProgress | None = None,
        on_deep_only: Callable[[], None] | None = None,
        on_seconds: OnSeconds | None = None,
    ) -> Future[Report]:
        """`on_deep_only` is called once if only DEEP work is left. The callbacks run on a pool thread."""
        scan = Scan(item, self._settings._replace(deep=deep), keep_text, on_progress, on_deep_only, on_seconds)
        with self._closing:
            if self._closed:
                raise ForereadError("this Scanner is closed; make a new one")
            self._scans[scan.future] = scan
        scan.future.add_done_callback(self._forget)
        if item.attachments:
            self._fan_out(Task(scan, None, Order(item.part_name), b""), item)
        else:
            self._schedule(Task(scan, None, _order_for(item), item))
        return scan.future

    def try_speech_model(self, setting: SpeechModel) -> Report:
        """Load and run it in the worker that a scan would use. What goes wrong is the report's gap."""
        scan = Scan(Input(setting, b""), self._settings._replace(deep=True), False, None, None)
        self._schedule(Task(scan, None, Order("", _TRANSCRIBER, {"track": 1}, deep=True, speech_model=setting), b""))
        return scan.future.result()

    def close(self) -> None:
        with self._closing:
            self._closed = True
        for future in list(self._scans):
            future.cancel()
        self._pool.close()
        self._cache.close()

    def _forget(self, future: Future[Report]) -> None:
        scan = self._scans.pop(future)
        if future.cancelled():
            future.set_running_or_notify_cancel()  # wakes concurrent.futures.wait
            self._pool.interrupt(scan)

    def _fan_out(self, root: Task, item: Input) -> None:
        """A body with attachments that were given apart from it."""
        for given in (item, *item.attachments):
            order = _order_for(given)._replace(depth=1)
            if given is not item:
                root.node.branches.append(Branch(0, node_of_name(order.name, self._settings)))
                order = order._replace(name=mask_secrets(order.name), genre=Genre.CONTENT, nesting=1)
            task = Task(root.scan, root, order, given)
            root.node.branches.append(Branch(0, task.node, None if given is item else order.name))
            self._schedule(task)
        self._wind_up(root)

    def _schedule(self, task: Task) -> None:
        if task.parent:
            task.parent.expect_child()
        if task.order.deep:
            task.scan.budget.admit_recording()
        task.scan.task_added(task.order.deep)
        self._pool.schedule(task.scan, task.order.deep, task.order.depth, functools.partial(self._run, task))

    def _run(self, task: Task) -> None:
        """Runs on a lane's thread, and never raises."""
        if task.scan.future.done():
            return
        try:
            self._read(task)
        except UnreadableError as error:
            task.node.add_gap(*error.gap)
        except OSError as error:
            task.node.add_gap(GapReason.ERROR, f"it could not be handed to a worker: {describe(error)}; {_HINT}")
        except Exception as error:
            task.node.add_gap(GapReason.ERROR, f"internal error: {type(error).__name__}: {error}")
        task.content = b""
        try:
            task.reach(1)
            task.scan.task_ran(task.order.deep)
            self._wind_up(task)
        except Exception as error:
            with suppress(InvalidStateError):
                task.scan.future.set_exception(error)

    def _read(self, task: Task) -> None:
        scan, order, blob = task.scan, task.order, task.content
        if isinstance(blob, Input):
            task.state.opened = open_input(blob, scan.settings)
            blob = task.state.opened.blob
            scan.budget.admit(blobs.size_of(blob))
        blob = blobs.for_a_child(blob)  # first, so that the bytes hashed are the bytes read
        if order.reader is None and self._answer_from_cache(task, blobs.digest_of(blob)):
            return
        if task.seconds_allowed <= 0:
            raise UnreadableError(GapReason.TIMEOUT, scan.budget.describe_time_limit())
        if not hasattr(os, "fork"):
            raise UnreadableError(GapReason.ERROR, "files can't be read on this platform; on Windows, use WSL")
        model = self._speech_model(order.speech_model) if order.speech_model else None
        with self._pool.worker(scan, self._kind_for(order)) as worker:
            if not scan.future.done():
                TaskRunner(task, blob, worker, self._engine.rules, self._schedule).run(model)
        if scan.settings.evidence and order.reader is None and is_recording(task.node.type):
            task.state.video = blob

    def _answer_from_cache(self, task: Task, digest: str) -> bool:
        scan, order = task.scan, task.order
        if task.content is scan.item:
            scan.sha256 = digest
        if apart := scan.item.scanned_apart:  # no stored answer fits an input that lacks some of its parts
            task.node.type = apart.get(digest, task.node.type)
            return digest in apart
        key = self._cache.key(digest, order, scan.settings.deep, scan.keep_text)
        entry = self._cache.get(key, order)
        # An answer that does not fit what is left of the budget is worked out again, up to the limit.
        if entry and order.nesting + entry.height <= scan.settings.max_nesting and not task.charge(entry.usage):
            task.node.adopt(entry.node)
            task.state.height = entry.height
            return True
        task.state.cache_key = key
        return False

    def _kind_for(self, order: Order) -> Kind:
        """The looser sandbox that a GPU needs never runs a parser: the transcriber takes only decoded samples."""
        if order.deep and order.reader == _TRANSCRIBER and self._settings.device != "cpu":
            return Kind.GPU
        return Kind.DEEP if order.deep else Kind.FAST

    def _speech_model(self, setting: str) -> str:
        name = getattr(self._settings, setting) or self._settings.model
        with self._model_lock:
            if name not in self._model_failures or time.monotonic() > self._model_failures[name][0]:
                try:
                    return ensure_model(self._settings._replace(model=name))
                except ForereadError as error:
                    self._model_failures[name] = (time.monotonic() + _MODEL_RETRY_SECONDS, str(error))
            raise UnreadableError(GapReason.MISSING_TOOL, self._model_failures[name][1])

    def _wind_up(self, task: Task) -> None:
        """Finish the task if nothing below it is left, and then whatever was waiting for it."""
        child = None
        while task.count_down(child):
            if stills := task_for_stills(task):
                self._schedule(stills)
                return
            self._settle(task)
            if task.parent is None:
                self._deliver(task.scan, task.node)
                return
            task, child = task.parent, task

    def _settle(self, task: Task) -> None:
        state, node = task.state, task.node
        if state.opened and state.opened.changed:
            node.gaps = [*node.gaps, (GapReason.CHANGED, CHANGED)]  # the old list may be the cache's
        state.opened = None
        if task.order.reader is None:
            scan_seams(node, functools.partial(judge_seam, self._engine, self._pool, task), self._settings.evidence)
        elif task.order.reader == STILLS and task.parent:
            add_stills(task.parent.node, node)
        state.repeatable &= all(reason in _LASTING_GAPS for reason, _ in node.gaps)
        if state.cache_key and state.repeatable and not task.scan.future.done():
            entry = Entry(node, state.usage, state.height)
            self._cache.put(state.cache_key, task.order, entry, has_text=task.scan.keep_text)

    def _deliver(self, scan: Scan, node: Node) -> None:
        item = scan.item
        if item.attachments:
            node.type = node.branches[0].node.type
        report = assemble(
            item.source,
            item.part_name,
            scan.sha256,
            node,
            scan.settings,
            keep_text=scan.keep_text,
            sandboxed=self._sandboxed,
            detectors=self._engine.detectors,
            labels=item.labels,
        )
        with suppress(InvalidStateError):  # it was cancelled
            scan.future.set_result(report)


def _order_for(item: Input) -> Order:
    return Order(
        item.part_name,
        params={"charset": item.charset} if item.charset else {},
        genre=item.known_genre,
        as_written=item.as_written,
    )
