"""Makes one call through the official MCP SDK, and prints the envelope.

Usage: sdk_client.py TOOL ARGUMENTS_JSON SERVER...
"""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters


async def main(name, arguments, program, *words):
    async with Client(StdioServerParameters(command=program, args=list(words), env=dict(os.environ))) as client:
        offered = [tool.name for tool in (await client.list_tools()).tools]
        assert name in offered, offered
        result = await client.call_tool(name, json.loads(arguments))
    assert result.is_error != result.structured_content["ok"], result
    print(json.dumps(result.structured_content))


asyncio.run(main(*sys.argv[1:]))
