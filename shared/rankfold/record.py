"""The base of everything that crosses the bus or is stored."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """Immutable, and strict about fields: one that is unknown could change a result, so none is ignored."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)
