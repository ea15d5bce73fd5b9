"""A list's publications as an Atom feed (RFC 4287)."""

import re
from xml.etree.ElementTree import Element, SubElement, tostring

from rankfold.web.pages import count, day
from rankfold_publisher.archive import Snapshot
from rankfold_publisher.views.scene import Scene

ENTRIES = 30
NAMED_EVENTS = 8
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def atom_feed(scene: Scene, site_url: str) -> bytes:
    edition, community = scene.edition, scene.archive.title or scene.edition.community
    page = f"{site_url.rstrip('/')}/{edition.community}/{edition.name}"
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _fill(
        feed, id=page, title=f"{community}: {edition.name}", updated=scene.snapshot.published_at.isoformat()
    )
    _fill(SubElement(feed, "author"), name=community)
    SubElement(feed, "link", href=page)
    SubElement(feed, "link", rel="self", href=f"{page}/feed.atom")
    for snapshot in reversed(scene.archive.history(edition.name)[-ENTRIES:]):
        entry, url = SubElement(feed, "entry"), f"{page}?snapshot={snapshot.id}"
        title, updated = f"The list of {day(snapshot.as_of)}", snapshot.published_at.isoformat()
        _fill(entry, id=url, title=title, updated=updated, summary=_summary(scene, snapshot))
        SubElement(entry, "link", href=url)
    body: bytes = tostring(feed, "utf-8", xml_declaration=True)
    return body


def _fill(parent: Element, **texts: str) -> None:
    for tag, text in texts.items():
        SubElement(parent, tag).text = _NOT_XML.sub("", text)


def _summary(scene: Scene, snapshot: Snapshot) -> str:
    previous = scene.archive.before(snapshot)
    events = scene.catalogue.counted_between(
        scene.rulebook, previous.position if previous else 0, snapshot.position
    )
    names = [scene.catalogue.title(found) for found in events[:NAMED_EVENTS]]
    names += [f"and {len(events) - NAMED_EVENTS:,} more"] if len(events) > NAMED_EVENTS else []
    sentences = [f"{count(snapshot.players, 'player')}."]
    sentences += [f"Newly counted: {'; '.join(names)}."] if names else []
    sentences += (
        ["The rules have changed."] if previous and previous.rules_hash != snapshot.rules_hash else []
    )
    return " ".join(sentences)
