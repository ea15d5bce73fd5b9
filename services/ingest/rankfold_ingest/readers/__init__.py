"""From the bytes that somebody sent to events. Pure: no files, no network, no clock."""

from rankfold_ingest.readers.limits import MAX_BYTES
from rankfold_ingest.readers.options import ReadOptions
from rankfold_ingest.readers.reading import Reading
from rankfold_ingest.readers.submissions import read, source_lines

__all__ = ["MAX_BYTES", "ReadOptions", "Reading", "read", "source_lines"]
