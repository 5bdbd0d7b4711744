"""Draws the README's plot: for each case, Windrow's speed over that of its fastest peer."""

from dataclasses import dataclass
from xml.etree import ElementTree

LABELS_WIDTH = 215
PANEL_WIDTH = 300
PIXELS_PER_UNIT = 44
ROW_HEIGHT = 21
HEADING = 62
INK, WIN, LOSS = "#1f2328", "#1a7f64", "#c2410c"


@dataclass
class Panel:
    machine: str
    peers: str
    speedups: dict[str, float]


def add(svg: ElementTree.Element, tag: str, text: str = "", **attributes: str | float) -> None:
    shown = {
        name.replace("_", "-"): value if isinstance(value, str) else f"{value:.1f}"
        for name, value in attributes.items()
    }
    ElementTree.SubElement(svg, tag, shown).text = text


def draw_panel(svg: ElementTree.Element, left: int, top: int, panel: Panel) -> None:
    add(svg, "text", panel.machine, x=left, y=top + 22, font_weight="bold")
    add(svg, "text", f"over {panel.peers}", x=left, y=top + 40)
    level, y = left + PIXELS_PER_UNIT, top + HEADING
    for speedup in panel.speedups.values():
        width = min(speedup * PIXELS_PER_UNIT, PANEL_WIDTH - 55)
        colour = LOSS if round(speedup, 2) < 1 else WIN
        add(svg, "rect", x=left, y=y, width=width, height=ROW_HEIGHT - 6, fill=colour)
        add(svg, "text", f"{speedup:.2f}×", x=max(left + width, level) + 5, y=y + 12)
        y += ROW_HEIGHT
    start = top + HEADING - 6
    add(svg, "line", x1=level, x2=level, y1=start, y2=y, stroke=INK, stroke_dasharray="3 3")
    add(svg, "text", "as fast", x=level, y=y + 14, text_anchor="middle")


def height_of(panels: list[Panel]) -> int:
    return HEADING + ROW_HEIGHT * len(panels[0].speedups) + 24


def speed_plot(sections: dict[str, list[Panel]]) -> str:
    """The panels of a section have the same cases. A bar that would leave its panel is cut."""
    width = LABELS_WIDTH + PANEL_WIDTH * max(map(len, sections.values()))
    height = sum(map(height_of, sections.values()))
    frame = {"width": str(width), "height": str(height), "viewBox": f"0 0 {width} {height}"}
    style = {"font-family": "sans-serif", "font-size": "13", "fill": INK}
    svg = ElementTree.Element("svg", {"xmlns": "http://www.w3.org/2000/svg", **frame, **style})
    add(svg, "title", "Windrow's speed over that of the fastest peer, in double")
    add(svg, "rect", width=width, height=height, fill="white")
    top = 0
    for title, panels in sections.items():
        add(svg, "text", title, x=12, y=top + 22, font_weight="bold")
        for row, case in enumerate(panels[0].speedups):
            y = top + HEADING + ROW_HEIGHT * row + 12
            add(svg, "text", case, x=LABELS_WIDTH - 10, y=y, text_anchor="end")
        for index, panel in enumerate(panels):
            draw_panel(svg, LABELS_WIDTH + PANEL_WIDTH * index, top, panel)
        top += height_of(panels)
    ElementTree.indent(svg)
    return ElementTree.tostring(svg, encoding="unicode") + "\n"
