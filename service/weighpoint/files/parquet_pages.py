"""How much of a Parquet file must be unpacked at once. Its footer does not say, and pyarrow does not give its pages.

A page's header is a struct in Thrift's compact protocol, whose first three fields are its type and its two sizes.
"""

from typing import IO, Any

DICTIONARY_PAGE = 2
NUMBERS, BINARY, STRUCT = (4, 5, 6), 8, 12
"""Thrift's types. A header's only other type is a boolean, which has no bytes of its own."""


def unpacked_bytes(file: IO[bytes], column: Any) -> int:
    """Of the dictionary and the largest page that a column has in one row group."""
    start = min(filter(None, (column.dictionary_page_offset, column.data_page_offset)), default=0)
    file.seek(start)
    dictionary = largest = 0
    while file.tell() < start + column.total_compressed_size:
        kind, unpacked, packed, *_ = _numbers_of_struct(file)
        if kind == DICTIONARY_PAGE:
            dictionary = unpacked
        else:
            largest = max(largest, unpacked)
        file.seek(packed, 1)
    return dictionary + largest


def _numbers_of_struct(file: IO[bytes]) -> list[int]:
    numbers = []
    while head := _byte(file):
        if (kind := head & 0x0F) in NUMBERS:
            numbers.append(_varint(file) >> 1)  # the lowest bit is the sign
        elif kind == BINARY:
            file.seek(_varint(file), 1)
        elif kind == STRUCT:
            _numbers_of_struct(file)
    return numbers


def _varint(file: IO[bytes]) -> int:
    number = 0
    for shift in range(0, 64, 7):
        number |= ((byte := _byte(file)) & 0x7F) << shift
        if byte < 0x80:
            break
    return number


def _byte(file: IO[bytes]) -> int:
    [byte] = file.read(1)  # a `ValueError` at the file's end
    return byte
