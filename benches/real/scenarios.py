"""What each tool is asked to do, on the files of `stage.py`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Scenario:
    line: str
    # The same request, as an MCP tool's name and arguments.
    name: str
    arguments: dict
    writes: bool = False
    fails: bool = False
    stdin: str = ""
    # Its MCP tool is declared safe, so the call must be under write protection.
    safe: bool = False
    # It needs an option that agents are not offered, so the call must be refused and change nothing.
    hidden: bool = False


def mcp_tool(name, safe=False):
    return lambda line, arguments, **traits: Scenario(line, name, arguments, safe=safe, **traits)


sweep, just, compress, decompress = map(mcp_tool, ["sweep", "just", "compress", "decompress"])
fd, tokei, ouch_list, dry_sweep, just_list, just_json = (
    mcp_tool(name, safe=True) for name in ["fd", "tokei", "list", "sweep_dry_run", "just_list", "just_json"]
)


def recipe(line, **traits):
    return just(line, {"arguments": line.split()}, **traits)


SCENARIOS = {
    "fd": [
        fd("", {}),
        fd("-e py -e tmp", {"extensions": ["py", "tmp"]}),
        fd("--absolute-path guide docs", {"absolute_path": True, "pattern": "guide", "path": ["docs"]}),
        fd("--no-ignore --hidden --type f", {"no_ignore": True, "hidden": True, "filetype": ["f"]}),
        fd("--base-directory src .", {"base_directory": "src", "pattern": "."}),
        fd(
            "--ignore-file .ignore --no-ignore skipped --format {/.}",
            {"ignore_file": [".ignore"], "no_ignore": True, "pattern": "skipped", "format": "{/.}"},
        ),
        fd("-e py -x echo --json --cwd {}", {"extensions": ["py"], "exec": ["echo", "--json", "--cwd", "{}"]}, hidden=True),
        fd("notes -x cp {} {.}.bak", {"pattern": "notes", "exec": ["cp", "{}", "{.}.bak"]}, writes=True, hidden=True),
        fd("-e tmp -X rm", {"extensions": ["tmp"], "exec_batch": ["rm"]}, writes=True, hidden=True),
        fd(". missing docs", {"pattern": ".", "path": ["missing", "docs"]}),
        fd("--quiet decoy.py", {"quiet": True, "pattern": "decoy.py"}, fails=True),
    ],
    "cargo-sweep": [
        dry_sweep("--dry-run --time 30", {"time": 30}),
        sweep("--time 30", {"time": 30}, writes=True),
        sweep("--time 30 nested", {"time": 30, "path": ["nested"]}, writes=True),
        sweep("--recursive --time 30", {"recursive": True, "time": 30}, writes=True),
        sweep("--all", {"all": True}, writes=True),
        sweep("--installed", {"installed": True}, writes=True),
        sweep("--stamp", {"stamp": True}, writes=True, hidden=True),
        sweep("--file nested", {"file": True, "path": ["nested"]}, writes=True),
        sweep("--file", {"file": True}, fails=True),
    ],
    "just": [
        just("", {}),
        just_list("--list", {}),
        just_json("--json", {}),
        just("--set greeting hi greet", {"set": ["greeting", "hi"], "arguments": ["greet"]}),
        just(
            "--justfile justfile --working-directory docs write copy",
            {"justfile": "justfile", "working_directory": "docs", "arguments": ["write", "copy"]},
            writes=True,
            fails=True,
        ),
        just("--fmt --justfile untidy.just", {"fmt": True, "justfile": "untidy.just"}, writes=True),
        recipe("script"),
        recipe("again"),
        recipe("pass --json --cwd x"),
        recipe("write out.txt", writes=True),
        recipe("copy-input", writes=True, stdin="piped\n"),
        recipe("clean", writes=True),
        recipe("fail", fails=True),
    ],
    "ouch": [
        ouch_list("list bundle.tar", {"archives": ["bundle.tar"]}),
        ouch_list("list --tree bundle.tar", {"tree": True, "archives": ["bundle.tar"]}),
        compress("compress src notes.txt a.tgz", {"files": ["src", "notes.txt"], "output": "a.tgz"}, writes=True),
        # Not a directory, which a zip file would stamp with the present time.
        compress("compress docs/guide.md a.zip", {"files": ["docs/guide.md"], "output": "a.zip"}, writes=True),
        compress("compress . ../whole.tar", {"files": ["."], "output": "../whole.tar"}, writes=True),
        compress(
            "compress notes.txt packed --format zst",
            {"files": ["notes.txt"], "output": "packed", "format": "zst"},
            writes=True,
        ),
        compress(
            "--yes compress docs bundle.tar", {"yes": True, "files": ["docs"], "output": "bundle.tar"}, writes=True
        ),
        compress("compress src/decoy.py out.zip", {"files": ["src/decoy.py"], "output": "out.zip"}, fails=True),
        decompress("decompress bundle.tar", {"files": ["bundle.tar"]}, writes=True),
        decompress(
            "decompress bundle.tar --dir out --remove",
            {"files": ["bundle.tar"], "output_dir": "out", "remove": True},
            writes=True,
        ),
    ],
    # It has no way to write a file.
    "tokei": [
        tokei("", {}),
        tokei("src docs", {"input": ["src", "docs"]}),
        tokei("--files src", {"files": True, "input": ["src"]}),
        tokei("--output json src", {"output": "json", "input": ["src"]}),
        tokei("--exclude docs --compact", {"exclude": ["docs"], "compact": True}),
        tokei("--no-ignore --hidden", {"no_ignore": True, "hidden": True}),
        tokei("--types Rust,Python --sort code", {"types": ["Rust,Python"], "sort": "code"}),
        tokei("--streaming json docs", {"streaming": "json", "input": ["docs"]}),
        tokei("src/decoy.py", {"input": ["src/decoy.py"]}, fails=True),
    ],
}
