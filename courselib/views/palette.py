"""The course's colours, shared by figures, tables, workings, exercises and widgets."""

# Okabe and Ito's colour-blind-safe set, then three of Paul Tol's muted colours and a grey.
BLUE, AMBER, GREEN, RED, GREY = "#0072b2", "#e69f00", "#009e73", "#d55e00", "#888888"
COLOURS = BLUE, AMBER, GREEN, "#cc79a7", "#56b4e9", RED, "#999933", "#882255", "#44aa99", GREY

ACCENT = "#3d8fc6"  # a blue that shows on light and dark pages alike
# Figures are drawn on white. None of these can be taken for a cluster's colour.
INK, NAVY, SLATE, MIST = "#222222", "#1b3a57", "#4d5d6b", "#9aa7b1"
FAINT, PALE, PALE_BLUE = "#bbbbbb", "#e8e8e8", "#e6f1f8"


def colour(position: int) -> str:
    """The colour of a cluster or class, by its position among the sorted labels."""
    return COLOURS[position % len(COLOURS)]


def tint(shade: str, opacity: float) -> str:
    """A see-through colour for CSS, which suits light and dark pages alike.

    >>> tint(AMBER, 0.25)
    'rgba(230,159,0,0.25)'
    """
    red, green, blue = bytes.fromhex(shade.removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity})"
