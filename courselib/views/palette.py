"""The course's colours, shared by figures and widgets."""

# Okabe and Ito's colour-blind-safe set, then three of Paul Tol's muted colours.
COLOURS = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#999933", "#882255",
    "#44aa99", "#888888",
)  # fmt: skip


def colour(position: int) -> str:
    """The colour of a cluster or class, by its position among the sorted labels."""
    return COLOURS[position % len(COLOURS)]
