"""Numbers as a lesson prints them. A Decimal keeps its places through a slide's arithmetic."""

import re
from decimal import Decimal

NUMBER = re.compile(r"(?<![\w.])[-−]?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]\d+)?")


def as_number(text: str) -> Decimal:
    return Decimal(text.replace(",", "").replace("−", "-"))


def rounded(number: Decimal, places: int = 0) -> Decimal:
    """No digit is made up: not beyond the lesson's last, nor by rounding that one again."""
    unit = Decimal(10) ** -places
    if number.as_tuple().exponent >= -places:
        return number
    if abs(number) % unit == unit / 2:
        raise ArithmeticError(f"{number} could round either way; keep a place more or fewer")
    return number.quantize(unit)


def written(value: object) -> object:
    return f"{value:z,f}".replace("-", "−") if isinstance(value, Decimal) else value
