"""Fetches, patches and builds a published tool."""

import difflib
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from harness import REPOSITORY

# Outside the checkout, whose workspace and ignore files the tools would otherwise find.
DEFAULT_DIRECTORY = Path(tempfile.gettempdir(), "real-tools")
VARIANTS = ("original", "adopted")
DEPENDENCY = f'\n[dependencies.agentcli]\npath = "{REPOSITORY / "agentcli"}"\nfeatures = ["mcp", "write-protection"]\n'
CARGO_SETTINGS = {
    "CARGO_PROFILE_DEV_DEBUG": "false",
    "CARGO_PROFILE_TEST_DEBUG": "false",
    "CARGO_INCREMENTAL": "0",
    # The newest version of a dependency may need a newer compiler.
    "CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS": "fallback",
}


class Package:
    """One variant of a tool. Its program goes to `directory/variant/`, and the rest under `directory/work/`."""

    def __init__(self, tool, variant, directory):
        self.tool, self.variant = tool, variant
        self.source = directory / "work" / variant / tool.package
        self.target = directory / "work" / "target"
        self.built = self.target / "debug" / tool.program
        self.program = directory / variant / tool.program

    def unpack(self):
        """Leaves alone what an earlier run unpacked, so that cargo need not build it again."""
        with tarfile.open(self.archive()) as archive:
            wanted = self.edited_files(archive) | self.tool.test_files
            if not self.source.exists():
                archive.extractall(self.source.parent, filter="data")
                # So that both variants have a clap that agentcli accepts, and only the line differs.
                shutil.copy(REPOSITORY / "Cargo.lock", self.source)
        (self.source / "rust-toolchain.toml").unlink(missing_ok=True)
        for file, text in wanted.items():
            path = self.source / file
            if not path.exists() or path.read_text() != text:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text)

    def archive(self):
        cache = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"), "registry", "cache")
        pattern = f"*/{self.tool.package}.crate"
        if not any(cache.glob(pattern)):
            fetch = ["cargo", "info", "--quiet", f"{self.tool.crate}@{self.tool.version}"]
            subprocess.run(fetch, cwd="/", check=True, stdout=subprocess.DEVNULL, timeout=300)
        return next(cache.glob(pattern))

    def edited_files(self, archive):
        if self.variant == "original":
            return {}
        names = {"Cargo.toml", *(edit.file for edit in self.tool.edits)}
        files = {name: archive.extractfile(f"{self.tool.package}/{name}").read().decode() for name in names}
        files["Cargo.toml"] += DEPENDENCY
        for edit in self.tool.edits:
            if files[edit.file].count(edit.old) != 1:
                sys.exit(f"{self.tool.package}: {edit.file} does not hold {edit.old!r} exactly once")
            files[edit.file] = files[edit.file].replace(edit.old, edit.new)
        return files

    def cargo(self, command, *arguments, env=None, **options):
        # Not CARGO_TARGET_DIR, which cargo-sweep would inherit in its tests, and sweep.
        argv = ["cargo", command, "--target-dir", self.target, *arguments]
        env = {**os.environ, **CARGO_SETTINGS, **(env or {})}
        env.pop("CARGO_TARGET_DIR", None)
        return subprocess.run(argv, cwd=self.source, env=env, stdin=subprocess.DEVNULL, timeout=3600, **options)

    def build(self):
        self.unpack()
        # With the features that its tests turn on, so that they need no second build of anything.
        ended = self.cargo("build", "--quiet", "--bins", "--tests", capture_output=True, text=True)
        if ended.returncode != 0:
            sys.exit(f"{ended.stderr}\n{self.source} does not build")
        self.program.parent.mkdir(exist_ok=True)
        self.program.unlink(missing_ok=True)
        shutil.copy(self.built, self.program)


def changed_lines(original, adopted):
    """The lines of Rust that adoption adds, and those that it removes."""
    marks = []
    for file in {edit.file for edit in adopted.tool.edits}:
        before, after = ((package.source / file).read_text().splitlines() for package in (original, adopted))
        marks += [line[0] for line in list(difflib.unified_diff(before, after, n=0))[2:]]
    return marks.count("+"), marks.count("-")
