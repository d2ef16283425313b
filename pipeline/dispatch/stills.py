"""Gives the spoken findings of a video their frames.

Speech is heard apart from its recording, so that takes one more task once all of it is read. Whatever befalls that
task, the findings stand: nothing of it but the pictures enters the report.
"""

from foreread.pipeline.child.wire import STILLS
from foreread.pipeline.dispatch.task import Task
from foreread.pipeline.results.evidence import PICTURES_PER_TASK
from foreread.pipeline.results.tree import Node


def task_for_stills(part: Task) -> Task | None:
    """At most once for a part."""
    video, part.state.video = part.state.video, None
    if video is None or not (spoken := _spoken(part.node)):
        return None
    params = {"matches": [node.matches[index] for node, index in spoken]}
    order = part.order._replace(reader=STILLS, params=params, deep=True, depth=part.order.depth + 1)
    return Task(part.scan, part, order, video, Node(part.node.type))


def add_stills(part: Node, stills: Node) -> None:
    for (node, index), drawn in zip(_spoken(part), stills.matches, strict=False):
        if (match := node.matches[index]).evidence and drawn.evidence:
            node.matches[index] = match._replace(evidence=match.evidence._replace(picture=drawn.evidence.picture))


def _spoken(part: Node) -> list[tuple[Node, int]]:
    """The most severe first, and none of a recording that is attached to this one."""
    jobs = [node for branch in part.branches if branch.name is None for node in branch.node.walk()]
    places = [(job, at) for job in jobs for at, match in enumerate(job.matches) if "end_seconds" in match.location]
    return sorted(places, key=lambda place: -place[0].matches[place[1]].severity.rank)[:PICTURES_PER_TASK]
