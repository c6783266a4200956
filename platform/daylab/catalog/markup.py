"""Markdown, maths and code as HTML. HTML in the source stays text, so the result is safe to show."""

from collections.abc import Mapping
from typing import Any

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

MAX_HIGHLIGHTED_CHARACTERS = 100_000
_MATHS = LatexToMathML()


def _maths(latex: str, options: Mapping[str, Any]) -> str:
    try:
        return _MATHS.convert_with_local_state(latex, displaystyle=options["display_mode"])
    except LatexError:
        return format_html('<code class="bad-maths">{}</code>', latex)


def python_block(source: str, *, numbered: bool = False, coloured: bool = True) -> SafeString:
    html = highlight(source, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True)) if coloured else escape(source)
    lines = html.rstrip("\n").split("\n")
    html = "\n".join(f'<span class="line"></span>{line}' if numbered else line for line in lines)
    return format_html('<pre class="code" tabindex="0"><code>{}</code></pre>', mark_safe(html))


def _fenced_code(source: str, language: str, attributes: str) -> str:
    return python_block(source, coloured=language in ("python", "py"))


def new_parser(**options: bool) -> MarkdownIt:
    """If `html` is turned on, the result must be sanitised."""
    parser = MarkdownIt("commonmark", {"html": False, "highlight": _fenced_code, **options})
    parser.enable(["table", "strikethrough"])
    return parser.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True, renderer=_maths)


_MARKDOWN = new_parser()


def markdown(text: str) -> SafeString:
    return SafeString(_MARKDOWN.render(text))


def inline_markdown(text: str) -> SafeString:
    return SafeString(_MARKDOWN.renderInline(text))
