"""Markdown tables and SVG charts."""

import html
import math
from collections.abc import Iterable
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def shown(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    return f"{value:.{max(0, 2 - math.floor(math.log10(value)))}f}" if value > 0 else "0"


def table(titles: str, rows: Iterable[Iterable[object]]) -> str:
    lines = [titles, *(" | ".join(map(shown, row)) for row in rows)]
    return "\n".join([f"| {lines[0]} |", "|---" * (titles.count("|") + 1) + "|", *(f"| {x} |" for x in lines[1:])])


def save_chart(name: str, title: str, width: int, height: int, body: str) -> str:
    """Returns the Markdown that shows it. The ground is white, so that it also reads on a dark page."""
    (DOCS / "charts" / f"{name}.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height + 34}" font-family="sans-serif" '
        f'font-size="12">\n<rect width="100%" height="100%" fill="#fff"/>\n<text x="{width // 2}" y="22" '
        f'text-anchor="middle" font-size="14">{html.escape(title)}</text>\n'
        f'<g transform="translate(0 34)">\n{body}</g></svg>\n'
    )
    return f"![{title}](charts/{name}.svg)"


def bar_chart(name: str, title: str, bars: dict[str, float]) -> str:
    least, most = min(1, *bars.values()), max(2, *bars.values())
    left = 20 + 7 * max(map(len, bars))

    def x(value: float) -> float:
        return left + 400 * math.log(value / least) / math.log(most / least)

    body = ""
    for row, (label, value) in enumerate(bars.items()):
        y, ink = 14 + 22 * row, "#2563b0" if value >= 1 else "#c2571a"
        body += f'<text x="{left - 8}" y="{y + 4}" text-anchor="end">{html.escape(label)}</text>'
        body += f'<path d="M{x(1):.0f} {y}H{x(value):.0f}" stroke="{ink}" stroke-width="15"/>'
        body += f'<text x="{x(max(value, 1)) + 6:.0f}" y="{y + 4}">{shown(value)}</text>\n'
    return save_chart(name, f"{title} (logarithmic)", left + 450, 22 * len(bars) + 10, body)
