"""The cluster board, drawn."""

from typing import Any

import numpy as np

from courselib.messages import plural
from courselib.score import Score
from courselib.widgets.board import contest
from courselib.widgets.board.state import Board
from courselib.widgets.toolkit.controls import button, menu, status
from courselib.widgets.toolkit.drawing import number, tint
from courselib.widgets.toolkit.markup import Markup, tag
from courselib.widgets.toolkit.scoreboard import in_words, scoreboard, scoreboard_height

INVITATION = (
    "Drag a card to another cluster, or click it and then the cluster, or use the arrow keys."
)
CHALLENGE = "Find a better two-way split. Rank 1 is the best there is."


class DrawnBoard(Board):
    def view(self) -> Markup:
        setting, now = self.setting, self.arrangement
        clusters = tag("div.clusters", (_cluster(self, at) for at in range(len(now.labels))))
        extras = [_rank(self, at) or _offer(self, at) for at in range(len(setting.judges))]
        trail = self.history[-1].trail
        scores = scoreboard(setting.judges, self.readings, trail, self.chosen, extras)
        notes = " ".join([*setting.deck.legend(now), *setting.notes])
        return tag(
            "div.stack",
            _toolbar(self),
            status(_news(self)),
            tag("div.split", clusters, scores),
            tag("div.note", notes) if notes else None,
            data_keys=self.keys | {"Control+z": ["undo"]},
            tabindex=-1,
        )

    def summary(self) -> str:
        clusters = self.arrangement.clusters
        sizes = f"{plural(len(clusters), 'document')} in {plural(clusters.k, 'cluster')}"
        return f"{sizes}. {in_words(self.setting.judges, self.readings)}."

    def height(self) -> int:
        scores = scoreboard_height(len(self.setting.judges))
        around = 104 if self.setting.notes or self.setting.deck.legend(self.arrangement) else 80
        return around + max(
            self.arrangement.height() + 22 * (self.setting.voters is not None), scores
        )


def _toolbar(board: Board) -> Markup:
    setting = board.setting
    compete = button(
        "Beat the textbook" if setting.textbook else "Rank this split", "compete",
        kind="push", aria_pressed=str(board.competing).lower(),
    )  # fmt: skip
    return tag(
        "div.row",
        menu("Choose a clustering…", setting.presets, board.preset, "preset"),
        button("Random", "shuffle"),
        button("+ New cluster", "add", kind="new", data_drop=-1, title="Click, or drop a card"),
        button("Undo", "undo", enabled=len(board.history) > 1),
        button("Reset", "reset", enabled=board.arrangement != setting.start),
        compete if any(map(contest.can_rank, setting.judges)) else None,
    )


def _news(board: Board) -> Any:
    names, hint = board.setting.deck.names, board.hint
    if board.picked:
        what = names[board.picked[0]] if len(board.picked) == 1 else "all of them"
        return ["Now click the cluster for ", tag("b", what), ". Esc cancels."]
    if hint is None:
        return board.news or (CHALLENGE if board.competing else tag("span.note", INVITATION))
    measure = board.setting.judges.index(hint.judge)
    more = button(f"Try {len(hint.untried):,} more", "hint", measure, kind="small")
    so_far, rest = (" so far", [" ", more]) if hint.untried else ("", [])
    if hint.move is None:
        news = f"no single move helps{so_far}, if the number of clusters is to stay."
        return [f"{hint.judge.title}: {news}", rest]
    row, column = hint.move
    advice = tag("b", f"{names[row]} to {board.arrangement.labels[column]}")
    outcome = f", giving {number(hint.score)}. "
    accept = button("Make the move", "move", [row], column, kind="small")
    return [f"{hint.judge.title}: the best single move{so_far} is ", advice, outcome, accept, rest]


def _cluster(board: Board, at: int) -> Markup:
    now, deck = board.arrangement, board.setting.deck
    rows = now.rows(at)
    hinted = board.hint.move[0] if board.hint and board.hint.move else None
    cards = [deck.card(row, marked=row == hinted, picked=row in board.picked) for row in rows]
    if board.picked and board.picked[0] not in rows:
        control = button("Put here", "place", at, kind="small.push.main")
    elif not rows:
        control = button("Remove", "remove", at, kind="small.push", data_once=True)
    elif len(rows) > 1:
        tip = "Empty this cluster into another"
        control = button("Move all", "pick", rows, kind="small.push", title=tip)
    else:
        control = None
    size = tag("span.note", f"n = {len(rows)}")
    return deck.column(now, at, cards, size, control, remark=_majority(board, at))


def _majority(board: Board, at: int) -> Markup | None:
    """The class that a cluster is labelled with, if a measure on the board goes by that."""
    classes, now = board.setting.voters, board.arrangement
    if classes is None or not now.rows(at):
        return None
    votes = np.bincount(classes.codes[now.rows(at)])
    winner = int(votes.argmax())  # of equals the first, as in the measures
    count = "a tie" if sum(votes == votes[winner]) > 1 else f"{votes[winner]} of {votes.sum()}"
    badge = tag("span.class", str(classes.names[winner]), style=tint(winner))
    tip = "Its majority class; a tie goes to the class that sorts first"
    return tag(
        "div.label", tag("span.note", "label "), badge, tag("span.note", f" {count}"), title=tip
    )


def _offer(board: Board, at: int) -> Markup | None:
    defined = isinstance(board.readings[at], Score)
    if at != board.chosen or not defined or not contest.can_hint(board.arrangement):
        return None
    return tag("div.rank.row", button("Hint: the best single move", "hint", at, kind="small.push"))


def _rank(board: Board, at: int) -> Markup | None:
    judge, now, textbook = board.setting.judges[at], board.arrangement, board.setting.textbook
    if not (board.competing and contest.can_rank(judge)):
        return None
    place: Any = "Only a two-way split has a rank."
    verdict, to_beat = None, judge.splits.rank(textbook.clusters) if textbook else 0
    if now.clusters.k == 2 and isinstance(board.readings[at], Score):
        rank = judge.splits.rank(now.clusters)
        place = ["Rank ", tag("b", f"{rank:,}"), f" of {len(judge.splits):,}"]
        if rank == 1 or rank < to_beat:
            verdict = tag("span.better", "★ the best" if rank == 1 else "✓ beaten")
    target = f"textbook: {to_beat:,}" if textbook else ""
    buttons = (
        button("Hint", "hint", at, kind="small.push"),
        button("Reveal", "reveal", at, kind="small"),
    )
    return tag(
        "div.rank",
        tag("div.between", tag("span", place), verdict),
        tag("div.row", tag("span.note", target), buttons),
    )
