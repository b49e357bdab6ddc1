"""The four model APIs: how each offers tools, asks for a call, and carries the call's result."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]

FAREWELL = "Done."


@dataclass(frozen=True)
class Call:
    id: str
    tool: str
    arguments: Json | str  # A string is the source of a script.


class Protocol(ABC):
    @abstractmethod
    def tools(self, request: Json) -> list[str]:
        """The names of the tools that the request offers."""

    @abstractmethod
    def result(self, request: Json, call: Call) -> str | None:
        """All the text that the request gives as the result of the call."""

    @abstractmethod
    def stream(self, request: Json, call: Call | None) -> str:
        """The body of a response that makes the call, or that ends the turn."""


class AnthropicMessages(Protocol):
    def tools(self, request: Json) -> list[str]:
        return [tool["name"] for tool in request.get("tools", [])]

    def result(self, request: Json, call: Call) -> str | None:
        for message in request["messages"]:
            for block in message["content"]:
                if isinstance(block, dict) and block.get("tool_use_id") == call.id:
                    return _text(block["content"])
        return None

    def stream(self, request: Json, call: Call | None) -> str:
        block: Json = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": FAREWELL}
        if call:
            block = {"type": "tool_use", "id": call.id, "name": call.tool, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {
            "id": f"msg_{call.id if call else 'last'}",
            "type": "message",
            "role": "assistant",
            "model": request["model"],
            "content": [],
            "usage": usage,
        }
        stop = {"stop_reason": "tool_use" if call else "end_turn"}
        return _named_events(
            message_start={"message": message},
            content_block_start={"index": 0, "content_block": block},
            content_block_delta={"index": 0, "delta": delta},
            content_block_stop={"index": 0},
            message_delta={"delta": stop, "usage": usage},
            message_stop={},
        )


class OpenAiResponses(Protocol):
    """A tool in a namespace is named `namespace.tool`."""

    def tools(self, request: Json) -> list[str]:
        names = []
        for holder in [request, *request["input"]]:
            for tool in holder.get("tools") or []:
                if tool["type"] == "namespace":
                    names += [f"{tool['name']}.{inner['name']}" for inner in tool["tools"]]
                elif "name" in tool:
                    names.append(tool["name"])
        return names

    def result(self, request: Json, call: Call) -> str | None:
        for item in request["input"]:
            if item.get("call_id") == call.id and "output" in item:
                return _text(item["output"])
        return None

    def stream(self, request: Json, call: Call | None) -> str:
        content = [{"type": "output_text", "text": FAREWELL}]
        item: Json = {"type": "message", "id": "last", "role": "assistant", "content": content}
        if call:
            namespace, _, name = call.tool.rpartition(".")
            item = {"call_id": call.id, "name": name, "namespace": namespace or None}
            if isinstance(call.arguments, str):
                item |= {"type": "custom_tool_call", "input": call.arguments}
            else:
                item |= {"type": "function_call", "arguments": json.dumps(call.arguments)}
        usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
        events: dict[str, Json] = {
            "response.created": {"response": {"id": "response"}},
            "response.output_item.done": {"item": item},
            "response.completed": {"response": {"id": "response", "usage": usage}},
        }
        return _named_events(**events)


class OpenAiChat(Protocol):
    def tools(self, request: Json) -> list[str]:
        return [tool[tool["type"]]["name"] for tool in request.get("tools", [])]

    def result(self, request: Json, call: Call) -> str | None:
        for message in request["messages"]:
            if message.get("tool_call_id") == call.id:
                return _text(message["content"])
        return None

    def stream(self, request: Json, call: Call | None) -> str:
        delta: Json = {"content": FAREWELL}
        if call:
            function = {"name": call.tool, "arguments": json.dumps(call.arguments)}
            tool_call = {"index": 0, "id": call.id, "type": "function", "function": function}
            delta = {"tool_calls": [tool_call]}
        chunk = {"id": "chat", "object": "chat.completion.chunk", "model": request["model"]}
        said = {"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": None}
        ended = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"}
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        chunks = [{**chunk, "choices": [said]}, {**chunk, "choices": [ended], "usage": usage}]
        return _events(chunks) + "data: [DONE]\n\n"


class GeminiContent(Protocol):
    def tools(self, request: Json) -> list[str]:
        groups = request.get("tools", [])
        return [tool["name"] for group in groups for tool in group.get("functionDeclarations", [])]

    def result(self, request: Json, call: Call) -> str | None:
        for content in request["contents"]:
            for part in content["parts"]:
                response = part.get("functionResponse", {})
                if response.get("id", "").endswith(call.id):
                    return "\n".join(strings(response["response"]))
        return None

    def stream(self, request: Json, call: Call | None) -> str:
        part: Json = {"text": FAREWELL}
        if call:
            part = {"functionCall": {"id": call.id, "name": call.tool, "args": call.arguments}}
        candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
        usage = {"promptTokenCount": 1, "totalTokenCount": 2}
        return _events([{"candidates": [candidate], "usageMetadata": usage}])


def strings(value: object) -> Iterator[str]:
    """Every string in a JSON value, apart from the keys."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from strings(inner)


def _text(content: str | list[Json]) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(block.get("text") or json.dumps(block) for block in content)


def _events(events: Iterable[Json]) -> str:
    return "".join(f"data: {json.dumps(event)}\n\n" for event in events)


def _named_events(**events: Json) -> str:
    return "".join(
        f"event: {name}\n{_events([{'type': name, **event}])}" for name, event in events.items()
    )
