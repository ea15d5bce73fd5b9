"""Which of the site's addresses become which files, and pages rewritten to match."""

import html
import posixpath
import re
from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

# Users' text is escaped, so it can hold none of these.
_NEEDS_THE_SERVER = re.compile(r"<!--live-->.*?<!--/live-->", re.DOTALL)
_LINK = re.compile(r'<(a|link|img|iframe)\b([^>]*?) (href|src)="(/[^"]*)"([^>]*)>')

_SAFE_PATH = re.compile(r"(/[\w-][\w.-]*)*/?", re.ASCII)
_PAGE_PARAMETERS = {"snapshot", "from", "to", "page"}


@dataclass(frozen=True)
class Plan:
    communities: Collection[str]
    snapshots: Collection[str]

    def file_of(self, address: str) -> str | None:
        """None: the copy does without it."""
        url = urlsplit(address)
        parts, query = url.path.strip("/").split("/"), dict(parse_qsl(url.query))
        if not _SAFE_PATH.fullmatch(url.path):
            return None
        if parts[0] == "_static":
            return "/".join(parts)
        in_api = parts[:2] == ["api", "v1"]
        community = parts[2] if in_api and len(parts) > 2 else parts[0]
        snapshot = parts[-1].partition(".")[0] if parts[-2:-1] == ["snapshots"] else None
        snapshot = snapshot or query.get("snapshot") or query.get("to")
        if (community and community not in self.communities) or (snapshot and snapshot not in self.snapshots):
            return None
        if "." in parts[-1]:
            return None if query else "/".join(parts)
        name = "-".join(f"{key}-{value}" for key, value in sorted(query.items())) or "index"
        plain = query.keys() <= _PAGE_PARAMETERS and re.fullmatch(r"[\w-]+", name)
        return posixpath.join(*parts, f"{name}.html") if plain else None

    def rewrite_page(self, page: str, file: str) -> tuple[str, dict[str, str]]:
        """The page with relative links, and the address of each file that they lead to."""
        leads_to: dict[str, str] = {}
        to_the_top = "../" * file.count("/")

        def relink(match: re.Match[str]) -> str:
            tag, before, attribute, address, after = match.groups()
            target = self.file_of(address := html.unescape(address))
            if target is None:
                return "<a>" if tag == "a" else ""
            leads_to[target] = address
            version = f"?{urlsplit(address).query}" if target.startswith("_static/") else ""
            return f'<{tag}{before} {attribute}="{to_the_top}{target}{version}"{after}>'

        return _LINK.sub(relink, _NEEDS_THE_SERVER.sub("", page)), leads_to

    def rewrite_feed(self, feed: str, site_url: str, copy_url: str) -> str:
        """An entry whose snapshot is not in the copy leads to the latest list."""

        def relink(match: re.Match[str]) -> str:
            target = self.file_of(match[1]) or self.file_of(urlsplit(match[1]).path)
            return f'href="{html.escape(copy_url.rstrip("/"))}/{target}"'

        return re.sub(rf'href="{re.escape(site_url.rstrip("/"))}(/[^"]*)"', relink, feed)
