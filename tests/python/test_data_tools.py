"""Arrow streams and Parquet files."""

import duckdb
import polars
import pyarrow.parquet
import pytest
import sievekit


def read(path):
    return pyarrow.parquet.read_table(path, page_checksum_verification=True).to_pydict()


def test_duckdb_and_polars_query_a_stream():
    database = duckdb.connect()
    database.register("primes", sievekit.arrow_primes(1e8))
    assert database.sql("select count(*), sum(prime) from primes").fetchall() == [(5761455, sievekit.sum_primes(1e8))]
    frame = polars.DataFrame(sievekit.arrow_tables(["mu", "phi"], 3e6))
    assert (frame["mu"].sum(), frame["n"].max()) == (sievekit.sum_table("mu", 3e6), 3 * 10**6)


def test_a_stream_sieves_only_what_is_read():
    assert sievekit.arrow_primes(2**64 - 1).read_next_batch()["prime"][24].as_py() == 97
    assert sievekit.arrow_primes(24, 28).read_all().to_pydict() == {"prime": []}
    top = sievekit.arrow_tables("sigma", 2**61, 2**61).read_all().to_pydict()
    assert top == {"n": [2**61], "sigma": [2**62 - 1]}
    with pytest.raises(OverflowError, match="Arrow"):
        sievekit.arrow_primes(2**64, 2**64 + 100)


def test_each_writer_takes_a_parquet_name(folder):
    sievekit.write_primes(0, 3e7, "p.parquet")
    assert read("p.parquet") == {"prime": sievekit.primes(3e7).tolist()}
    assert (folder / "p.parquet").stat().st_size < 1.2 * sievekit.count(3e7)  # only deltas are so small
    sievekit.write_primes(0, 12, "m.PARQUET", forms="2n+1")
    assert read("m.PARQUET") == {"p1": [2, 3, 5, 11], "p2": [5, 7, 11, 23]}
    sievekit.write_table("phi", 8, 9, "t.parquet")
    assert read("t.parquet") == {"n": [8, 9], "phi": [4, 6]}
    sievekit.write_table("factors", 1, 4, "f.parquet")
    assert read("f.parquet") == {"n": [1, 2, 3, 4], "factors": [[], [2], [3], [2, 2]]}
    sievekit.write_sg_table("wythoff", (1, 1), "w.parquet")
    assert read("w.parquet") == {"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "value": [0, 1, 1, 2]}
    sievekit.write_sg_table([1, 2], 3, "sg", format="parquet")
    assert read("sg") == {"heap": [0, 1, 2, 3], "value": [0, 1, 2, 0]}


def test_a_parquet_file_is_whole_or_absent(folder):
    def interrupt(done, total):
        if done > 2e7:
            raise KeyboardInterrupt

    sievekit.write_primes(0, 10, "p.parquet")
    with pytest.raises(FileExistsError):
        sievekit.write_primes(0, 20, "p.parquet")
    with pytest.raises(KeyboardInterrupt):
        sievekit.write_primes(0, 1e9, "p.parquet", force=True, progress=interrupt)
    with pytest.raises(ValueError, match="resume does not go"):
        sievekit.write_primes(0, 20, "p.parquet", resume=True)
    with pytest.raises(OSError, match="No space"):
        sievekit.write_primes(0, 20, "/dev/full", format="parquet")
    assert [path.name for path in folder.iterdir()] == ["p.parquet"]
    assert read("p.parquet") == {"prime": [2, 3, 5, 7]}
