"""The commands that the manual shows are run, and must print what it says."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```console" in page.read_text()], ids=lambda page: page.name
)
def test_console_examples(sievekit, page):
    """In an output, ... stands for anything, such as a time."""
    environment = {**os.environ, "PATH": f"{Path(sievekit.path).parent}:{os.environ['PATH']}"}
    for block in re.findall(r"```console\n(.*?)```", page.read_text(), re.DOTALL):
        for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, _, expected = example.partition("\n")
            printed = subprocess.check_output(command, shell=True, env=environment, stderr=subprocess.STDOUT, text=True)
            assert re.fullmatch(".*".join(map(re.escape, expected.split("..."))), printed, re.DOTALL), (
                command,
                printed,
            )


@pytest.mark.slow
def test_primesieve_commands_are_answered_with_ours(sievekit):
    rows = re.findall(r"\| `primesieve (.*)` \| `sievekit (.*)` \|", (ROOT / "docs/from-primesieve.md").read_text())
    assert len(rows) > 10
    for theirs, ours in rows:
        assert f"did you mean 'sievekit {ours}'?" in sievekit.refusal(theirs, 2)
        assert sievekit.run(ours).returncode == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([^)#: ]*)#?([^): ]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
