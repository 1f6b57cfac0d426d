"""How large a Parquet file says that it is once unpacked, which polars does not tell.

The footer is a struct in Thrift's compact protocol.
"""

from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

_LONGEST_FOOTER = 20_000_000
_ROW_GROUPS, _COLUMNS, _COLUMN_METADATA, _UNPACKED_SIZE = 4, 1, 3, 6  # Field numbers.
_TRUE, _FALSE, _BYTE, _I16, _I32, _I64, _DOUBLE, _BINARY, _LIST, _STRUCT = *range(1, 10), 12


def unpacked_size(file: IO[bytes]) -> int:
    """The bytes in all its columns. A ValueError means that the footer is damaged."""
    try:
        file.seek(-8, 2)
        length = int.from_bytes(file.read(4), "little")
        if length > _LONGEST_FOOTER:
            raise ValueError(length)
        file.seek(-8 - length, 2)
        groups = _struct(iter(file.read(length)))[_ROW_GROUPS]
        columns = [column[_COLUMN_METADATA] for group in groups for column in group[_COLUMNS]]
        return sum(abs(column[_UNPACKED_SIZE]) for column in columns)
    except (OSError, StopIteration, LookupError, TypeError, RecursionError, ValueError) as error:
        raise ValueError("its footer is missing or cannot be read") from error


def _struct(data: Iterator[int]) -> dict[int, Any]:
    fields, number = {}, 0
    while header := next(data):
        step, kind = divmod(header, 16)
        number = number + step if step else _value(data, _I16)
        fields[number] = None if kind in (_TRUE, _FALSE) else _value(data, kind)
    return fields


def _value(data: Iterator[int], kind: int) -> Any:
    if kind in (_I16, _I32, _I64):
        zigzag = _varint(data)
        return (zigzag >> 1) ^ -(zigzag & 1)
    if kind == _STRUCT:
        return _struct(data)
    if kind == _LIST:
        length, inner = divmod(next(data), 16)
        return [_value(data, inner) for _ in range(length if length < 15 else _varint(data))]
    if kind in (_TRUE, _FALSE, _BYTE):
        return next(data)
    if kind == _DOUBLE:
        return [next(data) for _ in range(8)]
    if kind == _BINARY:
        return bytes(islice(data, _varint(data)))
    raise ValueError(kind)


def _varint(data: Iterator[int]) -> int:
    number = 0
    for shift in range(0, 70, 7):
        more, bits = divmod(next(data), 128)
        number |= bits << shift
        if not more:
            return number
    raise ValueError(number)
