"""Options, help, JSON and messages."""

import json
import re
import subprocess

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
        ("cuont 5", "did you mean 'count'?"),
        ("sg stat .77 9", "did you mean 'stats'?"),
        ("1e9 -R", "as in 'sievekit count 1e9'"),
        ("count 9 --algorithm combinatoral", "combinatorial"),
        ("frobnicate", "choose from count"),
        ("count 5 --thraeds 2", "did you mean '--threads'?"),
        ("count 5 --algo=auto", "did you mean '--algorithm'?"),
        ("count 5 --progress -q", "do not go together"),
        ("list 5 --format json-array", "choose from text, csv, tsv, json, jsonl"),
        ("stress --algorithm auto", "stress loads the sieves"),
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


def test_factor_prints_exponents(sievekit):
    assert sievekit("factor --exponents 720 97 1 2^63") == "720: 2^4 3^2 5\n97: 97\n1:\n9223372036854775808: 2^63\n"
    assert json.loads(sievekit("factor --exponents 12 --json")) == {
        "n": 12,
        "factors": [2, 3],
        "exponents": [2, 1],
    }


@pytest.mark.parametrize(
    ("job", "takes_formula"),
    [
        ("sum 1e13", True),
        ("pi 1e13", True),
        ("table mu 1e11 --sum", True),
        ("count 1e13 --algorithm auto", True),
        ("count 1e13 --every 1e12 --algorithm auto", True),
        ("count 1e13", False),
        ("sum 1e13 --algorithm sieve", False),
        ("sum 1e18 --dist 1e9", False),
        ("table mu 1e11 --sum --algorithm sieve", False),
        ("table mu 1e17 --dist 1e6 --sum", False),
        ("table omega 1e11 --sum", False),
    ],
)
def test_auto_takes_the_cheapest_method_and_count_sieves(sievekit, job, takes_formula):
    assert ("formula" in sievekit(f"{job} --dry-run")) == takes_formula


def test_help_shows_only_the_options_that_apply(sievekit):
    headings = re.findall(r"^(\w.*):$", sievekit("count --help"), re.MULTILINE)
    assert headings == ["Options", "Common options", "Tuning options", "Examples"]
    assert "--threads" not in sievekit("game nim --help") and "--tile" not in sievekit("sg table --help")
    assert sievekit("game nim 1 1 --threads 2 --tile 1K") == "second\n"


def test_the_man_page_has_every_command_and_option(sievekit):
    source = sievekit("--generate man").encode()
    page = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou"], input=source, capture_output=True, check=True)
    assert page.stderr == b""
    for command in commands(sievekit)[1:]:
        words = re.findall(r"^  (?:-\w,)?(--(?!help)\S+)", sievekit(f"{command} --help"), re.MULTILINE)
        assert all(word in page.stdout.decode() for word in [command, *words]), command


COMPLETERS = {
    "bash": 'source words; COMP_WORDS=({} ""); COMP_WORDS[-1]={}; COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _sievekit;'
    ' printf "%s\\n" "${{COMPREPLY[@]}}"',
    "zsh": '_describe() {{ print -l -- ${{choices%%:*}} | grep -e "^$PREFIX" }}; words=({} x); PREFIX={};'
    " CURRENT=$#words; () {{ source ./words }}",
    "fish": 'source words; complete -C "{} {}"',
}


@pytest.mark.parametrize("shell", COMPLETERS)
def test_completions(sievekit, folder, shell):
    (folder / "words").write_text(sievekit(f"--generate {shell}"))
    for typed, start, word in [("", "cou", "count"), ("sg", "per", "period"), ("sg table 9", "--che", "--checkpoint")]:
        offered = subprocess.check_output(
            [shell, "-c", COMPLETERS[shell].format(f"sievekit {typed}", start)], text=True
        )
        assert [line.split()[0] for line in offered.splitlines()] == [word]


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


def test_messages_name_the_true_cause(sievekit):
    assert "is too far: one search above 2^64 covers" in sievekit.refusal("nth 1e18 --after 1e30", 2)
    assert "is too far" in sievekit.refusal("nth 1e19 --before 1e30", 2)
    sievekit.interrupt("list 1e8 -o p.jsonl", 2**26)
    other = "a different job: list 0 100000000 as jsonl; repeat that job to finish it, or remove p.jsonl.partial"
    assert other in sievekit.refusal("list 2e7 -o p.jsonl --resume", 1)
    assert "this job needs" in sievekit.refusal("table mu 100 --sum --algorithm combinatorial --memory 1M", 1)
