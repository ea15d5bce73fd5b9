import pytest

from tests.scrapers.doors import Scraper


@pytest.fixture(params=["http", "nats"])
def scraper(request, instance):
    """Of a Go federation with four members, through each door in turn."""
    scraper = Scraper(instance, request.param, "official=belgian-go")
    scraper.enrol()
    return scraper
