"""Draws docs/images/quality.svg from measured figures.

usage: python -m tests.benchmarks.plot "LABEL:SECONDS:NDCG"... > docs/images/quality.svg
"""

import math
import sys
from html import escape

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 640, 300, 70, 610, 20, 250
SECONDS, SCORES = (1, 3, 10, 30, 100, 300), (0.82, 0.84, 0.86, 0.88, 0.90, 0.92)


def main(points):
    parts = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>']
    for score in SCORES:
        parts += [
            f'<path d="M{LEFT} {y(score)}H{RIGHT}" stroke="#ddd"/>',
            text(LEFT - 8, y(score) + 4, f"{score:.2f}", "end"),
        ]
    parts += [text(x(seconds), BOTTOM + 18, f"{seconds} s") for seconds in SECONDS]
    parts.append(text((LEFT + RIGHT) / 2, HEIGHT - 10, "Time until Django can be searched"))
    parts.append(f'<g transform="rotate(-90)">{text(-(TOP + BOTTOM) / 2, 18, "NDCG@10, files set")}</g>')
    for label, seconds, score in points:
        colour = "#4a5ae0" if label.startswith("Codetray") else "#888"
        parts.append(f'<circle cx="{x(float(seconds))}" cy="{y(float(score))}" r="6" fill="{colour}"/>')
        parts.append(text(x(float(seconds)), y(float(score)) - 11, label))
    font = 'font-family="sans-serif" font-size="13"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" {font}>'
    print(svg, *parts, "</svg>", sep="\n")


def x(seconds):
    return round(LEFT + (RIGHT - LEFT) * math.log(seconds, SECONDS[-1]))


def y(score):
    return round(BOTTOM - (BOTTOM - TOP) * (score - SCORES[0]) / (SCORES[-1] - SCORES[0]))


def text(at_x, at_y, words, anchor="middle"):
    return f'<text x="{at_x}" y="{at_y}" text-anchor="{anchor}" fill="#222">{escape(words)}</text>'


if __name__ == "__main__":
    main([point.rsplit(":", 2) for point in sys.argv[1:]]) if sys.argv[1:] else sys.exit(__doc__)
