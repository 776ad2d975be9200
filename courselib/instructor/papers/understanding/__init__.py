"""Questions that ask for a judgement. Each is a choice, whose answer comes from its own data."""

from courselib.instructor.papers.question import Maker
from courselib.instructor.papers.understanding import changes, pictures, purposes, reports, steps

BY_LESSON: dict[int, list[Maker]] = {
    1: [purposes.CONTENT_OR_LABELS],
    2: [purposes.DISTANCE_OR_DIRECTION, changes.OF_COUNTS, steps.PAIRWISE],
    3: [changes.OF_PROBABILITIES, steps.UTILITY],
    4: [changes.OF_BITS, steps.BITS_SAVED],
    5: [changes.OF_ACCURACY, reports.ON_ACCURACY],
    6: [purposes.CLEAN_OR_COMPLETE],
    7: [purposes.PURE_OR_WHOLE, changes.OF_LABELS, steps.ENTROPY],
    8: [changes.OF_DISTANCES, pictures.BESIDE_CLASSES, steps.ADJUSTED_RAND],
    9: [reports.ON_TEXT],
    10: [reports.ON_A_TABLE],
    11: [pictures.p_value, reports.ON_CHANCE],
    12: [purposes.review],
    13: [purposes.ROUND_OR_JOINED, pictures.OF_SHAPES],
    14: [reports.ON_MAPS],
    15: [steps.WELCH, reports.ON_HONESTY],
}
