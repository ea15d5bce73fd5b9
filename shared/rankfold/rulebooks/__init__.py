"""A rulebook is a model and its parameters. Presets ship with the package; a file can extend one."""

from rankfold.rulebooks.base import Rulebook
from rankfold.rulebooks.loading import load_rulebook, parse_rulebook, preset_names, to_toml, with_overrides

__all__ = ["Rulebook", "load_rulebook", "parse_rulebook", "preset_names", "to_toml", "with_overrides"]
