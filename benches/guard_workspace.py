"""Lays out the published crates of gitoxide as the path dependencies of a small tool, for guard.py."""

import json
import re
import shutil
import subprocess
from pathlib import Path

GIX = "=0.91.0"
BANNED = re.compile("set_current_dir|chdir|SetCurrentDir")

MANIFEST = """\
[package]
name = "gix-tool"
edition = "2024"

[dependencies]
agentcli.workspace = true
clap.workspace = true
gix.path = "../published/gix"
"""

MAIN = """\
use agentcli::{{AgentCommand, Context}};

#[derive(clap::Parser, AgentCommand)]
struct Status {{}}

{attribute}
impl Status {{
    fn run(&self, cx: &Context) -> Result<(String, bool), Box<dyn std::error::Error>> {{
        let repository = gix::discover(cx.cwd()).unwrap();
        Ok((repository.head_id().unwrap().to_string(), repository.is_dirty().unwrap()))
    }}
}}

fn main() -> std::process::ExitCode {{
    agentcli::App::new::<Status>().run()
}}
"""


def download(work):
    """The directory of each of gitoxide's crates in cargo's cache, by name."""
    probe = work / "probe"
    probe.mkdir(exist_ok=True)
    (probe / "lib.rs").write_text("")
    (probe / "Cargo.toml").write_text(
        f'[package]\nname = "probe"\nedition = "2024"\n[lib]\npath = "lib.rs"\n[workspace]\n[dependencies]\ngix = "{GIX}"\n'
    )
    metadata = json.loads(subprocess.check_output(["cargo", "metadata", "--quiet", "--format-version=1"], cwd=probe))
    packages = (package for package in metadata["packages"] if package["name"].split("-")[0] == "gix")
    return {package["name"]: Path(package["manifest_path"]).parent for package in packages}


def lay_out(work):
    """Returns the number of crates, and of lines in their `src`."""
    crates = download(work)
    header = re.compile(rf"^\[(?:target\..*\.)?(?:dev-|build-)?dependencies\.({'|'.join(crates)})\]$", re.M)
    shutil.rmtree(work / "published", ignore_errors=True)
    for name, source in crates.items():
        manifest = shutil.copytree(source, work / "published" / name) / "Cargo.toml"
        manifest.write_text(header.sub(r'\g<0>\npath = "../\1"', manifest.read_text()))
    (work / "gix-tool/src").mkdir(parents=True, exist_ok=True)
    (work / "gix-tool/Cargo.toml").write_text(MANIFEST)
    write_tool(work, "#[agentcli::command]")
    return len(crates), sum(file.read_text().count("\n") for file in sources(work))


def sources(work):
    return (work / "published").glob("*/src/**/*.rs")


def write_tool(work, attribute):
    (work / "gix-tool/src/main.rs").write_text(MAIN.format(attribute=attribute))


def remove_banned_names(work):
    """gitoxide has a few, all in tests, which are not built."""
    for file in sources(work):
        text, count = BANNED.subn("renamed", file.read_text())
        if count:
            file.write_text(text)
