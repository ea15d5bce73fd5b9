"""Templates. Whatever users wrote is escaped; no template may mark it safe."""

import datetime as dt

import jinja2

from rankfold.web.assets import Assets

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
MINUS, NOTHING = "−", "–"


def environment(package: str, assets: Assets) -> jinja2.Environment:
    """The templates in the package's `templates` folder, which extend the shared `base.html`."""
    loaders = [jinja2.PackageLoader(package), jinja2.PackageLoader("rankfold.web")]
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {"number": number, "signed": signed, "day": day, "moment": moment, "count": count}
    templates.globals["asset"] = assets.url
    return templates


def number(value: float | None, decimals: int = 0) -> str:
    """Without a separator of thousands: a rating is read as 2100."""
    return NOTHING if value is None else f"{value:z.{decimals}f}".replace("-", MINUS)


def signed(value: float | None, decimals: int = 1) -> str:
    return f"+{number(value, decimals)}" if value and round(value, decimals) > 0 else number(value, decimals)


def count(amount: int, noun: str, plural: str = "") -> str:
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def day(value: dt.date | str | None) -> str:
    """5 Feb 2026, which nobody reads as the second of May."""
    if not value:
        return NOTHING
    date = dt.date.fromisoformat(value) if isinstance(value, str) else value
    return f"{date.day} {MONTHS[date.month - 1]} {date.year}"


def moment(value: dt.datetime | None) -> str:
    """In the server's time zone, which is the community's."""
    return f"{day(value.astimezone())}, {value.astimezone():%H:%M}" if value else NOTHING
