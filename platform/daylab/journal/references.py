"""The files that a text points to. A text names them by relative path, as it would in a repository."""

import posixpath
import re
from collections.abc import Callable
from urllib.parse import quote, unquote

_REFERENCE = re.compile(
    r"""\]\([ \t]*+<(?P<angled>[^<>\n]{1,500})>
      | \]\([ \t]*+(?P<inline>(?:[^()\n"']|\([^()\n]{0,50}\)){1,500}?)(?=[ \t]*+\)|[ \t]++["'])
      | \b(?:src|href)=(?:"(?P<double>[^"\n]{1,500})"|'(?P<single>[^'\n]{1,500})'|(?P<bare>[^\s"'>]{1,500}))
      | ^[ ]{0,3}\[[^\]\n^]{1,200}\]:[ \t]*+(?P<defined>[^\s<>]{1,500})""",
    re.MULTILINE | re.VERBOSE,
)
_NOT_RELATIVE = re.compile(r"[a-zA-Z][\w+.-]+:|//|#|\?|www\.")
DAY_ANCHOR = re.compile(r"(?i)#-?(?:r(\d{1,3})d|day)-?(\d{1,5})[\w-]{0,200}")
GITHUB_FILE = re.compile(
    r"https?://(?:github\.com/(?P<repository>[^/]+/[^/]+)/(?:blob|raw)|raw\.githubusercontent\.com/[^/]+/[^/]+)"
    r"/(?P<branch>(?:refs/heads/)?[^/]+)/(?P<path>[^?#]+)"
)


def rewrite(text: str, replace: Callable[[str], str]) -> str:
    """The text with each address, of a link, a picture or an HTML tag, passed through the function."""

    def one(match: re.Match[str]) -> str:
        start, end = (position - match.start() for position in match.span(match.lastgroup or 0))
        return match[0][:start] + replace(match[0][start:end]) + match[0][end:]

    return _REFERENCE.sub(one, text)


def relative_path(address: str) -> str:
    """What a relative address points to, which may start with `../`. Empty for any other address."""
    if _NOT_RELATIVE.match(address):
        return ""
    path = posixpath.normpath(unquote(re.split("[?#]", address)[0]).replace("\\", "/").lstrip("/"))
    return path if path != "." and path.isprintable() else ""


def file_path(address: str) -> str:
    """The path of the attachment that an address names. Empty if it names none."""
    return re.sub(r"^(\.\.(/|$))+", "", relative_path(address))


def file_paths(text: str) -> list[str]:
    addresses = (match[match.lastgroup or 0] for match in _REFERENCE.finditer(text))
    return list(dict.fromkeys(filter(None, map(file_path, addresses))))


def address_of(path: str) -> str:
    return quote(path)
