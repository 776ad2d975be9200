"""Tables, formulas and sentences as Markdown or LaTeX, to paste into a report."""

import re
from abc import ABC, abstractmethod

from courselib.views.formula import FRACTION, Math, as_text
from courselib.views.grid import WRAP_AT, Grid

# What pdfLaTeX cannot set as it stands, as commands for a formula.
SYMBOLS = {
    "Σ": r"\sum", "σ": r"\sigma", "π": r"\pi", "√": r"\surd", "×": r"\times", "÷": r"\div",
    "‖": r"\Vert", "|": r"\mid", "−": "-", "±": r"\pm", "≤": r"\le", "≥": r"\ge", "≈": r"\approx",
    "∞": r"\infty", "…": r"\ldots", "↑": r"\uparrow", "↓": r"\downarrow", "→": r"\rightarrow",
    "╲": r"\backslash", "½": r"\frac{1}{2}", "²": "^{2}", "₂": "_{2}", "<": "<", ">": ">",
}  # fmt: skip
# Brackets and stars would be read as arguments of the \\ that ends the row before.
IN_LATEX_TEXT = str.maketrans({
    **{symbol: f"${command}$" for symbol, command in SYMBOLS.items()},
    **{special: "\\" + special for special in "&%$#_{}"},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "[": "{[}", "*": "{*}", "`": r"\`{}", '"': r"\texttt{\char34}", "\u00a0": "~",
    "–": r"\textendash{}",
})  # fmt: skip
MARKDOWN_SPECIAL = re.compile(r"[\\`*\[\]<>|$&~]|(?<![^\W_])_|_(?![^\W_])|^[#+]|^-(?= )")


class Language(ABC):
    formula: str  # the pattern for a formula on a line of its own

    @abstractmethod
    def text(self, text: object) -> str:
        """A user's words, escaped so that they appear as they were typed."""

    @abstractmethod
    def bold(self, typeset: str) -> str: ...

    @abstractmethod
    def table(self, rows: list[list[str]], left: list[bool], grid: Grid) -> str: ...

    def inline(self, text: object) -> str:
        return f"${_tex(text)}$" if isinstance(text, Math) else self.text(text)

    def block(self, block: Grid | str) -> str:
        if not isinstance(block, Grid):
            return self.formula % _tex(block) if isinstance(block, Math) else self.text(block)
        left, columns = zip(*block.cells(), strict=True)
        rows = [[self.inline(cell) for cell in row] for row in zip(*columns, strict=True)]
        for row, column in block.marked:
            if row < min(len(block.names), block.most_rows) and column + 1 < len(left):
                rows[row + 1][column + 1] = self.bold(rows[row + 1][column + 1])
        return "\n\n".join([self.table(rows, list(left), block), *map(self.text, block.left_out())])


class Markdown(Language):
    formula = "$$%s$$"

    def text(self, text: object) -> str:
        return MARKDOWN_SPECIAL.sub(r"\\\g<0>", as_text(text))

    def bold(self, typeset: str) -> str:
        return f"**{typeset}**"

    def table(self, rows: list[list[str]], left: list[bool], grid: Grid) -> str:
        rule = [":--" if to_left else "--:" for to_left in left]
        return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], rule, *rows[1:]])


class LaTeX(Language):
    formula = r"$\displaystyle %s$"  # unlike a display, it can break at the end of a line

    def text(self, text: object) -> str:
        return re.sub("-(?=-)", "-{}", as_text(text).translate(IN_LATEX_TEXT))

    def bold(self, typeset: str) -> str:
        return rf"\textbf{{{typeset}}}"

    def table(self, rows: list[list[str]], left: list[bool], grid: Grid) -> str:
        long = [
            max(map(len, column[1:]), default=0) > WRAP_AT for column in zip(*rows, strict=True)
        ]
        sides = "".join(
            r"p{0.5\linewidth}" if wraps else "l" if to_left else "r"
            for to_left, wraps in zip(left, long, strict=True)
        )
        heading, *body = (" & ".join(row) + r" \\" for row in rows)
        if grid.footer:
            body.insert(-1, r"\hline")
        lines = [rf"\begin{{tabular}}{{{sides}}}", heading, "\n".join(body), r"\end{tabular}"]
        return "\n\\hline\n".join(lines)


def _tex(formula: Math) -> str:
    r"""
    >>> print(_tex(Math("[TP // n_{j}] × log₂ k")))
    \frac{\textrm{TP}}{n_{j}} \times  \textrm{log}_{2}\ k
    """
    tex = re.sub(r"[%&#$]", r"\\\g<0>", formula)
    tex = re.sub(r"(?<=[\w)}]) (?=[\w(])", r"\\ ", tex)
    tex = re.sub(r"[A-Za-z]{2,}", r"\\textrm{\g<0>}", tex)
    tex = FRACTION.sub(r"\\frac{\1}{\2}", re.sub(r"(?<=\d),(?=\d)", "{,}", tex))
    spaced = {symbol: command + " " * command[-1].isalpha() for symbol, command in SYMBOLS.items()}
    return tex.translate(str.maketrans(spaced)).strip()
