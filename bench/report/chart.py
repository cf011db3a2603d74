"""Draws the scenes' ratios as an SVG bar chart."""

from html import escape
from typing import NamedTuple

from session import number, times

WIDTH = 760
PLOT_LEFT, PLOT_RIGHT = 150, 700
BAR, BAR_GAP, GROUP_GAP = 20, 3, 18
COLOURS = ["#2f6fb3", "#d9822b", "#5a9e6f"]
INK, FAINT, GRID = "#1f2933", "#66727f", "#dde2e7"


class Bar(NamedTuple):
    peer: str
    ratio: float  # the peer's time over carom's
    remark: str


def text(x, y, content, size=12, colour=INK, anchor="start", weight="normal"):
    return (f'<text x="{x:.1f}" y="{y:.1f}" font-size="{size}" fill="{colour}" text-anchor="{anchor}" '
            f'font-weight="{weight}">{escape(content)}</text>')


def box(x, y, width, height, colour):
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{colour}"/>'


def tick_step(largest):
    """The smallest round step that covers `largest` in at most eight ticks."""
    return next(step for power in range(10) for step in (10**power, 2 * 10**power, 5 * 10**power)
                if largest <= 8 * step)


def group_height(bars):
    return len(bars) * (BAR + BAR_GAP) + GROUP_GAP


def remark_on(bar, end, y):
    """After the bar's figure if there is room, and otherwise inside the bar."""
    if end < (PLOT_LEFT + PLOT_RIGHT) / 2:
        return text(end + 60, y, bar.remark, colour=FAINT)
    return text(end - 6, y, bar.remark, colour="white", anchor="end")


def draw_chart(rows, caption):
    """Each row is a scene's name, carom's time for it in milliseconds, and its bars."""
    every_bar = [bar for _, _, bars in rows for bar in bars]
    colours = dict(zip(dict.fromkeys(bar.peer for bar in every_bar), COLOURS))
    largest = max(bar.ratio for bar in every_bar)
    step = tick_step(largest)
    ticks = int(largest // step) + 1
    unit = (PLOT_RIGHT - PLOT_LEFT) / (ticks * step)
    top = 76
    bottom = top + sum(group_height(bars) for _, _, bars in rows)
    height = bottom + 56

    parts = [box(0, 0, WIDTH, height, "white"),
             text(20, 32, "How many times as fast carom runs each scene", size=18, weight="bold")]
    x = 20
    for peer, colour in colours.items():
        parts += [box(x, 47, 12, 12, colour), text(x + 18, 57, f"as {peer}")]
        x += 60 + 6.5 * len(peer)
    for tick in range(ticks + 1):
        x = PLOT_LEFT + tick * step * unit
        parts += [box(x, top, 1, bottom - top, GRID),
                  text(x, bottom + 16, times(tick * step), colour=FAINT, anchor="middle")]

    next_top = top
    for scene, time, bars in rows:
        y, group = next_top, group_height(bars)
        next_top += group
        frame = "shot" if scene == "pool" else "step"
        parts += [text(PLOT_LEFT - 12, y + group / 2 - 2, scene, size=14, anchor="end", weight="bold"),
                  text(PLOT_LEFT - 12, y + group / 2 + 12, f"{number(time)} ms a {frame}",
                       size=11, colour=FAINT, anchor="end")]
        y += (GROUP_GAP + BAR_GAP) / 2
        for bar in bars:
            end = PLOT_LEFT + bar.ratio * unit
            parts += [box(PLOT_LEFT, y, end - PLOT_LEFT, BAR, colours[bar.peer]),
                      text(end + 6, y + BAR / 2 + 4, times(bar.ratio), weight="bold")]
            if bar.remark:
                parts.append(remark_on(bar, end, y + BAR / 2 + 4))
            y += BAR + BAR_GAP
    parts.append(text(20, height - 14, caption, size=11, colour=FAINT))

    head = (f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" '
            'font-family="Helvetica, Arial, sans-serif">')
    return "\n".join([head, *parts, "</svg>", ""])
