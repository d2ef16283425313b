"""Each host's events and answers. A reader raises ValueError for an event that lacks its own input."""

import json
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from foreread.hook.events import Answer, Event, Stage
from foreread.shapes import as_text

Json = dict[str, Any]

# Built-in tools that hand a file to the model.
_READERS = frozenset({"Read", "NotebookRead", "read_file", "view_image"})
_PATH_KEYS = ("file_path", "absolute_path", "notebook_path", "path", "target_file")


class Host(NamedTuple):
    stages: Mapping[str, Stage]
    read: Callable[[Json, Event], Event]
    write: Callable[[Event, Answer], Json | None]
    silence: Json | None = None  # the answer to an event that is not ours


def parse(host: Host, raw: Json) -> Event:
    name = raw["hook_event_name"]
    roots = raw.get("workspace_roots")
    cwd = raw.get("cwd") or (roots[0] if isinstance(roots, list) and roots else None)
    session = raw.get("conversation_id") or raw.get("session_id")
    event = Event(name, host.stages[name], str(session) if session else None, str(cwd) if cwd else None)
    if event.stage == "prompt":
        event = event._replace(content=_field(raw, "prompt"))
    return host.read(raw, event)


def _field(raw: Mapping[str, Any], *keys: str, kind: type = str) -> Any:
    for key in keys:
        if key in raw and isinstance(raw[key], kind):
            return raw[key]
    raise ValueError(f"it has no {keys[0]}")


def _with_call(raw: Json, event: Event, server: object = None, tool: object = None) -> Event:
    """Adds the tool and its input. A tool of an MCP `server` gets the name that Claude Code would give it."""
    name = _field(raw, "tool_name") if event.stage == "before" else str(raw.get("tool_name", ""))
    name = f"mcp__{server}__{tool or name}" if server else name
    arguments = raw.get("tool_input") or {}
    if isinstance(arguments, str) and arguments.lstrip().startswith("{"):
        arguments = json.loads(arguments)
    if not isinstance(arguments, dict):
        if event.stage == "before":
            raise ValueError("its tool_input is not an object")
        arguments = {}
    reads = tuple(path for key in _PATH_KEYS if name in _READERS and isinstance(path := arguments.get(key), str))
    if name in _READERS and event.stage == "before" and not reads:
        raise ValueError("it names no file to read")
    return event._replace(tool=name, arguments=arguments, reads=reads)


def _specific(event: Event, **fields: Any) -> Json:
    return {"hookSpecificOutput": {"hookEventName": event.name, **fields}}


def _warning(event: Event, answer: Answer, **fields: Any) -> Json:
    """The same words to the user and to the model."""
    return {"systemMessage": answer.reason, **_specific(event, additionalContext=answer.reason, **fields)}


def _reason_as_result(answer: Answer) -> str:
    return f"{answer.reason}\n\n{as_text(answer.result)}"


def _read_claude_like(raw: Json, event: Event) -> Event:
    """Codex sends nothing for a command that is still running, and Claude Code cannot replace a failure."""
    if event.stage == "prompt":
        return event._replace(by_agent=bool(raw.get("agent_id")))
    event = _with_call(raw, event)._replace(escapes="unless it ends well at once")
    if event.name == "PostToolUse":
        return event._replace(content=_field(raw, "tool_response", kind=object), can_replace=True)
    return event._replace(content=raw.get("error"))


def _read_codex(raw: Json, event: Event) -> Event:
    return _read_claude_like(raw, event)._replace(sees_typing=False)


def _read_claude(raw: Json, event: Event) -> Event:
    return _read_claude_like(raw, event)._replace(can_ask=event.stage != "prompt")


def _write_claude(event: Event, answer: Answer) -> Json | None:
    if answer.action == "abstain":
        return None
    if answer.action == "tell":
        return {"systemMessage": answer.reason}
    if answer.action == "warn":
        return _warning(event, answer)
    if answer.action == "replace":
        older = {"updatedMCPToolOutput": answer.result} if event.tool.startswith("mcp__") else {}
        return _warning(event, answer, updatedToolOutput=answer.result, **older)
    if event.stage == "prompt":
        return {"decision": "block", "reason": answer.reason}
    return _specific(event, permissionDecision=answer.action, permissionDecisionReason=answer.reason)


def _write_codex(event: Event, answer: Answer) -> Json | None:
    if answer.action == "replace":
        return {"decision": "block", "reason": _reason_as_result(answer)}
    return _write_claude(event, answer)


def _read_gemini(raw: Json, event: Event) -> Event:
    """It knows `ask`, but without a terminal it then waits for ever, and the event does not say which it is."""
    if event.stage == "prompt":
        return event
    context = raw.get("mcp_context")
    mcp = (context.get("server_name") or "server", context.get("tool_name")) if isinstance(context, dict) else ()
    event = _with_call(raw, event, *mcp)
    if event.stage == "before":
        return event
    response = _field(raw, "tool_response", kind=object)
    if isinstance(response, dict) and "llmContent" in response:  # returnDisplay is for the user alone
        shown, error = response["llmContent"], response.get("error")
        if isinstance(shown, str):  # its own frame looks like a forged turn
            shown = shown.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
        response = {"output": shown, "error": error} if error else shown
    return event._replace(content=response, can_replace=True)


def _write_gemini(event: Event, answer: Answer) -> Json | None:
    if answer.action in ("abstain", "tell", "warn"):
        return _write_claude(event, answer)
    reason = _reason_as_result(answer) if answer.action == "replace" else answer.reason
    return {"decision": "deny", "reason": reason, "systemMessage": answer.reason}


def _read_cursor(raw: Json, event: Event) -> Event:
    event = event._replace(can_tell=event.stage == "prompt")
    if event.stage == "prompt":
        listed = raw.get("attachments")
        files = [item for item in listed if isinstance(item, dict)] if isinstance(listed, list) else []
        return event._replace(reads=tuple(_field(f, "file_path", "filePath") for f in files if f.get("type") == "file"))
    if event.name == "beforeShellExecution":
        arguments = {"command": _field(raw, "command")}  # only here is `ask` enforced: an MCP call would just run
        return event._replace(tool="Shell", arguments=arguments, can_ask=True, escapes="always")
    if event.name == "beforeReadFile":
        path = _field(raw, "file_path")  # `content` is the editor's buffer, which may not be saved yet
        return event._replace(tool="Read", arguments={"file_path": path}, reads=(path,), content=raw.get("content"))

    name = str(raw.get("tool_name", ""))
    is_mcp = event.name == "beforeMCPExecution" or name.startswith("MCP:")
    server, _, tool = name.removeprefix("MCP:").rpartition(":")
    event = _with_call(raw, event, *((raw.get("mcp_server_name") or server or "server", tool) if is_mcp else ()))
    if event.name == "postToolUse":
        return event._replace(content=_field(raw, "tool_output", kind=object), can_replace=is_mcp)
    return event._replace(content=raw.get("error_message"))


def _write_cursor(event: Event, answer: Answer) -> Json:
    """Under `failClosed`, Cursor takes no output for a failure, so abstaining is an empty object."""
    if event.stage == "prompt":
        return {"continue": answer.action != "deny", **({"user_message": answer.reason} if answer.reason else {})}
    if answer.action in ("abstain", "tell"):
        return {}
    if answer.action == "warn":
        return {"additional_context": answer.reason}
    if answer.action == "replace":
        return {"additional_context": answer.reason, "updated_mcp_tool_output": _as_object(answer.result)}
    return {"permission": answer.action, "user_message": answer.reason, "agent_message": answer.reason}


def _as_object(output: Any) -> Any:
    """Cursor sends an MCP result as a string of JSON, and takes it back as an object."""
    if not isinstance(output, str):
        return output
    try:
        parsed = json.loads(output)
    except ValueError:
        parsed = None
    return parsed if isinstance(parsed, dict) else {"content": [{"type": "text", "text": output}]}


_CLAUDE_STAGES: Mapping[str, Stage] = {
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before",
    "PostToolUse": "after",
    "PostToolUseFailure": "after",
}
_CURSOR_STAGES: Mapping[str, Stage] = {
    "beforeSubmitPrompt": "prompt",
    "beforeReadFile": "before",
    "beforeShellExecution": "before",
    "beforeMCPExecution": "before",
    "preToolUse": "before",
    "postToolUse": "after",
    "postToolUseFailure": "after",
}
HOSTS = {
    "claude-code": Host(_CLAUDE_STAGES, _read_claude, _write_claude),
    "cursor": Host(_CURSOR_STAGES, _read_cursor, _write_cursor, silence={}),
    "codex": Host(_CLAUDE_STAGES, _read_codex, _write_codex),
    "gemini": Host(
        {"BeforeAgent": "prompt", "BeforeTool": "before", "AfterTool": "after"}, _read_gemini, _write_gemini
    ),
}
