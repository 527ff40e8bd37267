"""Options, help, JSON and messages."""

import json
import re

import pytest


def commands(sievekit, prefix=""):
    listed = re.search(r"Commands:\n((?:  .*\n)+)", sievekit(f"{prefix} --help"))
    names = re.findall(r"^  (\S+)", listed[1], re.MULTILINE) if listed else []
    return [prefix] + [command for name in names for command in commands(sievekit, f"{prefix} {name}")]


def test_every_help_has_examples(sievekit):
    found = commands(sievekit)
    assert " count" in found
    for command in found:
        assert re.search(r"Examples:\n  .*sievekit", sievekit(f"{command} --help")), command


@pytest.mark.parametrize(
    "arguments", ["count 10 --dist 10", "count --dist 10 10", "count -d10 10", "count --dist=10 -- 10"]
)
def test_an_option_may_stand_anywhere(sievekit, arguments):
    assert sievekit(arguments) == "4\n"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "name a command"),
        ("cuont 5", "unknown command 'cuont'"),
        ("count", "too few"),
        ("count 5 --fast", "unknown option '--fast'"),
        ("count -5", "negative"),
        ("count 5 -t -1", "--threads: '-1' is negative"),
        ("count 5 -t 5000", "from 1 to 4096"),
        ("count 5 --isa sse9", "portable"),
        ("count 5 --algorithm atkin", "eratosthenes-blocked"),
        ("count 5 --memory 0", "--memory"),
        ("count 5 --tile 100", "multiple of 512"),
        ("count 5 --format npy", "text, json"),
        ("count 1 5 --dist 3", "not both"),
        ("list 5 --mod 4", "--residue"),
        ("count 5 --tuplet 2 --pattern 0,2", "do not go together"),
        ("nth 5 --after 1 --before 9", "do not go together"),
    ],
)
def test_wrong_usage_names_the_cause(sievekit, arguments, words):
    assert words in sievekit.refusal(arguments, 2)


@pytest.mark.slow
def test_a_small_budget_names_a_minimum_that_works(sievekit):
    job = "count 1e16 --dist 1e8"
    least = re.search(r"at least ([\d.]+ MiB)", sievekit.refusal(f"{job} --memory 1M", 1))[1]
    assert sievekit(f"{job} --memory '{least}'") == sievekit(job)


@pytest.mark.parametrize(
    ("arguments", "objects"),
    [
        ("count 100", [{"count": "25"}]),
        ("sum 2^64-1000 2^64-1", [{"sum": "387381625547900573443"}]),
        ("list 3", [{"prime": "2"}, {"prime": "3"}]),
        ("list 5 --tuplet 2", [{"primes": ["3", "5"]}]),
        ("prev 2^64-1", [{"prime": "18446744073709551557"}]),
        ("is-prime 9", [{"n": "9", "prime": False}]),
        ("gaps 100 126", [{"gap": 2, "prime": "101"}, {"gap": 4, "prime": "103"}]),
    ],
)
def test_json(sievekit, arguments, objects):
    assert [json.loads(line) for line in sievekit(f"{arguments} --json").splitlines()] == objects


def test_time_goes_to_standard_error(sievekit):
    result = sievekit.run("count 100 --time --tile 1K --block 4K")
    assert result.stdout == b"25\n"
    assert re.fullmatch(rb"time: [\d.]+ s\n", result.stderr)


def test_a_bad_line_of_input_is_named(sievekit):
    result = sievekit.run("is-prime", b"\xef\xbb\xbf7\r\n1e3\r\nseven\r\n")
    assert (result.returncode, result.stdout) == (1, b"true\nfalse\n")
    assert b"line 3: 'seven'" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_judge_reads_any_white_space(sievekit, encoding):
    assert sievekit("game bash --judge", "2\r\n\r\n 7\t3  8\r\n3".encode(encoding)) == "A\nB\n"


@pytest.mark.parametrize(
    ("stdin", "words"),
    [
        (b"2\n1 2\n3 x\n", "line 3: 'x'"),
        (b"2\n1 2\n3\n", "line 3: the input ends inside game 2 of 2"),
        (b"1\n1 2\n3 4\n", "line 3: '3' comes after"),
        (b"1\n5 0\n", "line 2: a move"),
        (b"1e18\n", "before game 1"),
        (b"", "empty"),
    ],
)
def test_the_judge_names_the_line_of_a_fault(sievekit, stdin, words):
    assert words in sievekit.refusal("game bash --judge", 1, stdin)


def test_first_runs_out(sievekit):
    result = sievekit.run("list --first 2 --pattern 0,2,4")
    assert (result.returncode, result.stdout) == (1, b"3 5 7\n")
    assert sievekit("list --first 3 --tuplet 6").splitlines()[2].startswith("16057 ")
    assert sievekit("list --first 0") == ""
