"""A learner's Markdown as safe HTML. It may hold HTML, as on GitHub, so all of it goes through a sanitiser."""

import re
from collections import Counter
from functools import partial

import nh3
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from mdit_py_plugins.footnote import footnote_plugin
from pygments.token import STANDARD_TYPES

from daylab.catalog.markup import new_parser
from daylab.journal import references
from daylab.journal.attachments import picture_type

_MATH_TAGS = """math merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow mspace msqrt
mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"""
_MATH_ATTRIBUTES = """accent accentunder columnspan depth display displaystyle form height largeop linethickness lspace
mathvariant maxsize minsize movablelimits rspace scriptlevel stretchy style symmetric voffset width"""
_ALERTS = [f"markdown-alert-{kind}" for kind in ("title", "note", "tip", "important", "warning", "caution")]
_BARE_ALERT = re.compile(r"(?im)(?:\A|(?<=\n\n))(?=\[!(?:note|tip|important|warning|caution)\][ \t]*$)")
_NESTING_TAG = re.compile(r"<(/?)(?!(?:br|hr|img|li|p|td|th|tr|mspace)\b)([a-z][\w-]*)")
_MAX_DEPTH = 1000

_PARSER = (
    new_parser(html=True, breaks=True, alerts=True, linkify=True, tasklists=True).enable("linkify").use(footnote_plugin)
)
_clean = partial(
    nh3.clean,
    tags=(nh3.ALLOWED_TAGS - {"area", "map", "nav", "header", "footer", "aside"}) | {"input", *_MATH_TAGS.split()},
    set_tag_attribute_values={"input": {"type": "checkbox", "disabled": ""}},
    attributes={
        **{tag: {"align"} for tag in ("p", "div", "h1", "h2", "h3", "h4")},
        **{tag: {"align", "colspan", "rowspan", "style"} for tag in ("td", "th")},
        **{tag: set(_MATH_ATTRIBUTES.split()) for tag in _MATH_TAGS.split()},
        "a": {"href", "id", "title"},
        "img": {"src", "alt", "title", "width", "height"},
        "input": {"checked"},
        "li": {"id"},
        "ol": {"start"},
        "pre": {"tabindex"},
        "details": {"open"},
    },
    allowed_classes={
        "span": {"math", *filter(None, STANDARD_TYPES.values())},
        "div": {"math", "markdown-alert", *_ALERTS},
        "p": set(_ALERTS),
        "pre": {"code"},
    },
    filter_style_properties={"text-align", "justify-items", "padding-left", "padding-right"},
    url_schemes={"http", "https", "mailto"},
    link_rel="nofollow noopener noreferrer ugc",
)


def render(markdown: str, username: str) -> SafeString:
    """Relative addresses lead to the files of the learner with that name."""
    return sanitised(_PARSER.render(_BARE_ALERT.sub("> ", markdown)), username)


def sanitised(html: str, username: str) -> SafeString:
    if _is_too_deep(html):
        return format_html('<p class="notice error">This holds HTML nested over {} levels deep.</p>', _MAX_DEPTH)
    return SafeString(_clean(html, attribute_filter=partial(_resolve, username)))


def _is_too_deep(html: str) -> bool:
    """Parsing HTML takes time in the square of its depth."""
    depth, unclosed = 0, Counter[str]()
    for closing, name in _NESTING_TAG.findall(html.lower()):
        step = -min(unclosed[name], 1) if closing else 1
        unclosed[name] += step
        if (depth := depth + step) > _MAX_DEPTH:
            return True
    return False


def _resolve(username: str, tag: str, attribute: str, value: str) -> str | None:
    if attribute == "id":  # Only those of footnotes: any other could pose as a part of the page.
        return value if re.fullmatch(r"fn(ref)?[\d:]+", value) else None
    if attribute not in ("src", "href"):
        return value
    if day := references.DAY_ANCHOR.match(value):
        return reverse("day", args=[username, int(day[1] or 1), int(day[2])])
    # GitHub shows such a picture in a README, though the address is that of a web page.
    if tag == "img" and (file := references.GITHUB_FILE.match(value)) and file["repository"]:
        return f"https://raw.githubusercontent.com/{file['repository']}/{file['branch']}/{file['path']}"
    if value.startswith("/") and tag == "a" and not picture_type(value) and "." not in value.rpartition("/")[2]:
        return value  # A page of this site.
    if path := references.file_path(value):
        return reverse("notebook" if tag == "a" and path.endswith(".ipynb") else "attachment", args=[username, path])
    return f"https://{value}" if value.startswith("www.") else value
