"""A project, and a decoy that has the same names with other content."""

import io
import os
import shutil
import tarfile
import time

DAY = 24 * 60 * 60
# Fixed, since archives record it.
LONG_AGO = 1_600_000_000
# It holds the time at which it was written, so only its presence can be compared.
SWEEP_STAMP = "sweep.timestamp"

JUSTFILE = """\
set dotenv-load

greeting := "hello"

show:
    @cat notes.txt
    @echo $OWNER {{invocation_directory()}} {{`pwd`}}

greet:
    @echo {{greeting}} $OWNER

write name:
    cat notes.txt > {{name}}

pass *words:
    @echo $OWNER {{words}}

again:
    @just show

copy-input:
    cat > input.txt

fail:
    cat notes.txt && exit 7

clean:
    rm -r docs

script:
    #!/bin/sh
    wc -c notes.txt
"""


def archive_of(name, text):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        member = tarfile.TarInfo(name)
        member.size = len(text)
        archive.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


def cargo_package(prefix, name, weight):
    files = {"Cargo.toml": f'[package]\nname = "{name}"\nedition = "2021"\n[workspace]\n'}
    files["Cargo.lock"] = f'version = 4\n\n[[package]]\nname = "{name}"\nversion = "0.0.0"\n'
    for unit in ["old-0000000000000001", "new-0000000000000002"]:
        files[f"target/debug/.fingerprint/{unit}/lib.json"] = '{"rustc": 1}'
        files[f"target/debug/build/{unit}/output"] = ""
        files[f"target/debug/deps/lib{unit}.rlib"] = "x" * 4096 * weight
    return {prefix + path: text for path, text in files.items()}


def files_of(owner, weight):
    return {
        ".env": f"OWNER={owner}\n",
        ".ignore": f"skipped-by-{owner}.*\n",
        ".tokeirc": f"columns = {90 + weight}\n",
        "justfile": f"{JUSTFILE}\nonly-{owner}:\n",
        "notes.txt": f"notes of the {owner}\n",
        "untidy.just": f"{owner}  :=  '1'\n",
        "skipped-by-project.sh": "true\n",
        "skipped-by-decoy.c": "int x;\n",
        "bundle.tar": archive_of(f"from-{owner}.txt", owner),
        "src/lib.rs": "// a comment\nfn f() {}\n" * weight,
        f"src/{owner}.py": "pass\n" * weight,
        "docs/guide.md": "# Guide\n" * weight,
        f"docs/{owner} draft.tmp": "",
        "nested/src/main.rs": "fn main() {}\n",
        **cargo_package("", owner, weight),
        **cargo_package("nested/", f"nested-{owner}", weight),
    }


class Stage:
    """Always at the same path, so that paths in two runs' output can be compared as they are."""

    def __init__(self, root):
        self.root, self.project, self.decoy = root, root / "project", root / "decoy"

    def reset(self):
        shutil.rmtree(self.root, ignore_errors=True)
        for weight, directory in enumerate([self.project, self.decoy], start=1):
            for name, content in files_of(directory.name, weight).items():
                (directory / name).parent.mkdir(parents=True, exist_ok=True)
                (directory / name).write_bytes(content.encode() if isinstance(content, str) else content)
            # cargo-sweep goes by when a file was last read.
            stamp = f'{{"secs_since_epoch": {LONG_AGO + DAY}, "nanos_since_epoch": 0}}'
            (directory / "nested" / SWEEP_STAMP).write_text(stamp)
        for path in self.root.rglob("*"):
            os.utime(path, (time.time() if "new-" in str(path.relative_to(self.root)) else LONG_AGO, LONG_AGO))

    def files(self):
        """The mode and content of everything in both directories."""
        return {
            str(path.relative_to(self.root)): (
                path.lstat().st_mode,
                path.read_bytes() if path.is_file() and path.name != SWEEP_STAMP else None,
            )
            for path in self.root.rglob("*")
        }
