#!/usr/bin/env python3
"""Prints what checking a preview token costs, beside the preview itself.

Needs Linux, valgrind, binutils and GNU time. Exits with 1 on a miss.
"""

import argparse
import json
import subprocess

from harness import BASE, Table, Tool, instructions, peak_mib

ITEMS = 1_000_000
COUNTED_ITEMS = 100_000
NOISE = 1.01


def calls(tool, count):
    preview = [tool.binary, str(count), "--json", "--dry-run"]
    token = json.loads(subprocess.check_output(preview, cwd=BASE, env={}))["meta"]["preview_token"]
    confirmed = [tool.binary, str(count), "--json", "--confirm-destructive", "--preview-token", token]
    return {"preview": preview, "confirmed": confirmed}


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    tool = Tool("agentcli", "agentcli-confirm", source="confirm.rs")
    table = Table({"preview": "`--dry-run`", "confirmed": "Confirmed with its token"}, ["confirmed"])
    counted = {name: instructions(argv) / COUNTED_ITEMS for name, argv in calls(tool, COUNTED_ITEMS).items()}
    table.with_ratio("Instructions for an item", counted, "{:,.0f}", NOISE)
    memory = {name: peak_mib(argv) for name, argv in calls(tool, ITEMS).items()}
    table.with_ratio("Peak memory, a million items", memory, "{:.1f} MiB", NOISE)
    table.exit()


if __name__ == "__main__":
    main()
