"""Draws the scenes' ratios as an SVG bar chart."""

from html import escape

from session import number, times

WIDTH = 760
PLOT_LEFT, PLOT_RIGHT = 150, 700
BAR, BAR_GAP, GROUP_GAP = 20, 3, 18
COLOURS = ["#2f6fb3", "#d9822b", "#5a9e6f"]
INK, FAINT, GRID = "#1f2933", "#66727f", "#dde2e7"


def text(x, y, content, size=12, colour=INK, anchor="start", weight="normal"):
    return (f'<text x="{x:.1f}" y="{y:.1f}" font-size="{size}" fill="{colour}" text-anchor="{anchor}" '
            f'font-weight="{weight}">{escape(content)}</text>')


def box(x, y, width, height, colour):
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{colour}"/>'


def tick_step(largest):
    """The smallest round step that covers `largest` in at most eight ticks."""
    return next(step for power in range(10) for step in (10**power, 2 * 10**power, 5 * 10**power)
                if largest <= 8 * step)


def draw_chart(scenes, milliseconds, ratios, caption):
    """`milliseconds` has carom's time for each scene; `ratios` has, by peer, its time over carom's for each."""
    largest = max(max(row) for row in ratios.values())
    step = tick_step(largest)
    ticks = int(largest // step) + 1
    unit = (PLOT_RIGHT - PLOT_LEFT) / (ticks * step)
    group = len(ratios) * (BAR + BAR_GAP) + GROUP_GAP
    top = 76
    bottom = top + len(scenes) * group
    height = bottom + 56

    parts = [box(0, 0, WIDTH, height, "white"),
             text(20, 32, "How many times as fast carom runs each scene", size=18, weight="bold")]
    x = 20
    for peer, colour in zip(ratios, COLOURS):
        parts += [box(x, 47, 12, 12, colour), text(x + 18, 57, f"as {peer}")]
        x += 60 + 6.5 * len(peer)
    for tick in range(ticks + 1):
        x = PLOT_LEFT + tick * step * unit
        parts += [box(x, top, 1, bottom - top, GRID),
                  text(x, bottom + 16, times(tick * step), colour=FAINT, anchor="middle")]

    for row, (scene, time) in enumerate(zip(scenes, milliseconds)):
        y = top + row * group
        frame = "shot" if scene == "pool" else "step"
        parts += [text(PLOT_LEFT - 12, y + group / 2 - 2, scene, size=14, anchor="end", weight="bold"),
                  text(PLOT_LEFT - 12, y + group / 2 + 12, f"{number(time)} ms a {frame}",
                       size=11, colour=FAINT, anchor="end")]
        y += (GROUP_GAP + BAR_GAP) / 2
        for peer_ratios, colour in zip(ratios.values(), COLOURS):
            length = peer_ratios[row] * unit
            parts += [box(PLOT_LEFT, y, length, BAR, colour),
                      text(PLOT_LEFT + length + 6, y + BAR / 2 + 4, times(peer_ratios[row]), weight="bold")]
            y += BAR + BAR_GAP
    parts.append(text(20, height - 14, caption, size=11, colour=FAINT))

    head = (f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" '
            'font-family="Helvetica, Arial, sans-serif">')
    return "\n".join([head, *parts, "</svg>", ""])
