"""The export: a ZIP file of facts and submitted files. `docs/log.md` describes the format."""

from rankfold.archive.layout import Line, Manifest
from rankfold.archive.reading import Archive, is_archive
from rankfold.archive.writing import ArchiveWriter, replacing

__all__ = ["Archive", "ArchiveWriter", "Line", "Manifest", "is_archive", "replacing"]
