"""The only place that reads the time. The cores are given dates."""

import datetime as dt


def now() -> dt.datetime:
    return dt.datetime.now(dt.UTC)


def today() -> dt.date:
    """In the machine's time zone, which `TZ` sets: lists turn over at the community's midnight."""
    return now().astimezone().date()
