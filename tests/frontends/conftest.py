"""The command line is tested as a user meets it: as a process. SIEVEKIT names the program."""

import os
import resource
import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


class Program:
    def __init__(self, path):
        self.path = str(Path(path).resolve())

    def command(self, arguments):
        return [self.path, *shlex.split(arguments)]

    def run(self, arguments, stdin=b"", **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 300, **options}
        return subprocess.run(self.command(arguments), input=stdin, check=False, **options)

    def start(self, arguments, **options):
        return subprocess.Popen(self.command(arguments), **options)

    def __call__(self, arguments, stdin=b""):
        """The output of a run that must succeed silently."""
        result = self.run(arguments, stdin)
        assert (result.returncode, result.stderr) == (0, b"")
        return result.stdout.decode()

    def refusal(self, arguments, status, stdin=b"", **options):
        """The message of a run that must fail and print no results."""
        result = self.run(arguments, stdin, **options)
        assert (result.returncode, result.stdout or b"") == (status, b""), result.stderr
        assert result.stderr.startswith(b"sievekit")
        return result.stderr.decode()

    def interrupt(self, arguments, size):
        """Runs a job on a disk that is full once a file has this size."""

        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

        assert "File too large" in self.refusal(arguments, 1, preexec_fn=limit)

    def peak_mib(self, arguments, stdin=b"", refusal=None):
        """GNU time forks from a small process; a child of Python would inherit Python's peak."""
        timed = ["/usr/bin/time", "-f", "%M", *self.command(arguments)]
        result = subprocess.run(timed, input=stdin, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
        assert result.returncode == (1 if refusal else 0) and (refusal or "") in result.stderr.decode(), result.stderr
        return int(result.stderr.split()[-1]) / 1024


@pytest.fixture(scope="session")
def sievekit():
    return Program(os.environ.get("SIEVEKIT", ROOT / "build" / "sievekit"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def visible_names():
    """The files in the current folder, in order, without the manifests of parts."""
    return sorted(name for name in os.listdir() if not name.endswith(".manifest"))


@pytest.fixture
def faulty():
    return Program(os.environ.get("SIEVEKIT_FAULTY", ROOT / "build/tests/frontends/faulty_sievekit"))
