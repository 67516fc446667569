"""The look that all plots share."""

import html

import plotly.graph_objects as go

# Okabe and Ito's colours, which colour-blind readers can tell apart, on light and dark alike.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#8A8A8A", "#B8A800")
BLUE, ORANGE, GREEN, PINK, SKY, RED, GREY = COLOURS[:7]


def new_figure(x_title: str = "", y_title: str = "", height: int = 340) -> go.Figure:
    # No template: the portal's theme supplies one, and copying Plotly's own is slow.
    return go.Figure(
        layout={
            "template": {},
            "height": height,
            "colorway": COLOURS,
            "margin": {"l": 8, "r": 8, "t": 36, "b": 8},
            "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
            "xaxis": {"title": {"text": x_title}, "automargin": True},
            "yaxis": {"title": {"text": y_title}, "automargin": True},
        }
    )


def label(text: str) -> str:
    """Users' text as Plotly must get it, since Plotly reads tags, templates and TeX in labels."""
    return html.escape(text, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity})"
