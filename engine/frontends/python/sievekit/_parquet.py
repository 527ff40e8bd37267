"""Blocks of columns as Arrow batches, and those as Parquet files. Only these need pyarrow."""

import importlib
import io
import os
from collections.abc import Iterable, Mapping
from typing import Any

from . import _core
from ._arguments import Path, output


def pyarrow(part: str = "") -> Any:
    try:
        return importlib.import_module(f"pyarrow{part}")
    except ImportError as error:
        raise ImportError("Arrow and Parquet need pyarrow: pip install 'sievekit[arrow]'") from error


def reader_of(empty: Mapping[str, Any], blocks: Iterable[Iterable[Any]]) -> Any:
    """A RecordBatchReader. `empty` has the columns with no rows, and each block has them in that order."""
    arrow = pyarrow()
    schema = arrow.schema([arrow.field(name, arrow.array(column).type, False) for name, column in empty.items()])
    batches = (arrow.record_batch(list(map(arrow.array, block)), schema=schema) for block in blocks)
    return arrow.RecordBatchReader.from_batches(schema, batches)


def is_parquet(path: Path, format: str | None) -> bool:
    return format == "parquet" or (format is None and os.fsdecode(path).lower().endswith(".parquet"))


class _Stream(io.RawIOBase):
    """What pyarrow writes to."""

    def __init__(self, file: _core.ForeignFile) -> None:
        self._file = file
        self._size = 0

    def writable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._size

    def write(self, data: Any) -> int:
        self._file.write(written := bytes(data))
        self._size += len(written)
        return len(written)


class ParquetJob:
    """Writes a reader's rows under the same rules as any other file. It stands in for a planned job."""

    def __init__(self, reader: Any, path: Path, force: bool, **unfit: object) -> None:
        for name, value in unfit.items():
            if value is not None and value is not False:
                raise ValueError(f"{name} does not go with a Parquet file")
        self._reader = reader
        self._output = output(path, None, force, False)

    def plan(self) -> tuple[list[str], int, int, int, int | None]:
        raise ValueError("a Parquet file has no plan, since pyarrow writes it")

    def run(self) -> None:
        parquet, reader = pyarrow(".parquet"), self._reader
        file = _core.ForeignFile(self._output)
        try:
            encoding = {"use_dictionary": False, "column_encoding": "DELTA_BINARY_PACKED"}
            with parquet.ParquetWriter(_Stream(file), reader.schema, write_page_checksum=True, **encoding) as writer:
                for batch in reader:
                    writer.write_batch(batch)
        except BaseException:
            file.abandon()
            raise
        file.finish()
