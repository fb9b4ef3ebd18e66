"""The pieces of an HTML page. Each takes plain text, and escapes it."""

import base64
from collections.abc import Iterable, Sequence
from html import escape

from resources import RESOURCES

Cell = str | Sequence[str]  # a cell of several lines shows all but the first in small type


def page(title: str, parts: Iterable[str]) -> str:
    """One file that needs no other, and may load nothing."""
    style = (RESOURCES / "report.css").read_text(encoding="utf-8")
    policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
    head = [
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        element("title", title),
        f"<style>\n{style}</style>\n</head>\n<body>",
    ]
    return "\n".join([*head, element("h1", title), *filter(None, parts), "</body>\n</html>\n"])


def element(tag: str, text: str, kind: str = "") -> str:
    opening = f'{tag} class="{kind}"' if kind else tag
    return f"<{opening}>{escape(text)}</{tag}>"


def bullets(texts: Sequence[str], kind: str) -> str:
    items = "".join(element("li", text) for text in texts)
    return f'<ul class="{kind}">{items}</ul>' if texts else ""


def table(caption: str, rows: Sequence[Sequence[Cell]], text_columns: int = 1) -> str:
    """The first row is the heading. The columns after `text_columns` hold figures."""
    lines = ["<table>", element("caption", caption)]
    for number, row in enumerate(rows):
        tag = "td" if number else "th"
        cells = (_cell(tag, cell, place >= text_columns) for place, cell in enumerate(row))
        lines.append(f"<tr>{''.join(cells)}</tr>")
    return "\n".join([*lines, "</table>"])


def folded(summary: str, text: str) -> str:
    """A text file as it is, which opens at a click."""
    return f"<details>{element('summary', summary)}{element('pre', text)}</details>"


def figure(title: str, svg: bytes) -> str:
    source = f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
    picture = f'<img alt="{escape(title)}" src="{source}">'
    return f"<figure>{picture}{element('figcaption', title)}</figure>"


def _cell(tag: str, cell: Cell, is_figure: bool) -> str:
    first, *others = [cell] if isinstance(cell, str) else cell
    opening = f'{tag} class="figure"' if is_figure else tag
    return f"<{opening}>{escape(first)}{''.join(element('small', x) for x in others)}</{tag}>"
