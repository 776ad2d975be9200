"""The cluster board, drawn."""

from typing import TYPE_CHECKING, Any

from courselib.score import Score
from courselib.widgets.board import contest
from courselib.widgets.toolkit.controls import button, menu, status
from courselib.widgets.toolkit.drawing import number
from courselib.widgets.toolkit.markup import Markup, tag
from courselib.widgets.toolkit.scoreboard import scoreboard, working

if TYPE_CHECKING:
    from courselib.widgets.board.state import Board

INVITATION = (
    "Drag a card to another cluster, or click it and then the cluster, or use the arrow keys. "
    "Click a score for its working."
)
CHALLENGE = "Find a better two-way split. Rank 1 is the best there is."
KEYS = {"Control+z": ["undo"], "Escape": ["pick", []]}


def draw(board: "Board") -> Markup:
    setting, now = board.setting, board.arrangement
    clusters = tag("div.clusters", (_cluster(board, at) for at in range(len(now.labels))))
    extras = [_rank(board, at) or _offer(board, at) for at in range(len(setting.judges))]
    scores = scoreboard(setting.judges, board.readings, board.before, board.chosen, extras)
    return tag(
        "div.stack",
        _toolbar(board),
        status(_news(board)),
        tag("div.split", clusters, scores),
        tag("div.note", " ".join([setting.deck.legend(), *setting.notes])),
        working(board.readings, board.chosen),
        data_keys=KEYS,
    )


def _toolbar(board: "Board") -> Markup:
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


def _news(board: "Board") -> Any:
    names, hint = board.setting.deck.names, board.hint
    if board.picked:
        what = names[board.picked[0]] if len(board.picked) == 1 else "all of them"
        return ["Now click the cluster for ", tag("b", what), ". Esc cancels."]
    if hint is None:
        return board.news or (CHALLENGE if board.competing else tag("span.note", INVITATION))
    if hint.move is None:
        return f"{hint.judge.title}: no single move helps, if the number of clusters is to stay."
    row, column = hint.move
    advice = tag("b", f"{names[row]} to {board.arrangement.labels[column]}")
    outcome = f", giving {number(hint.score)}. "
    accept = button("Make the move", "move", [row], column, kind="small")
    return [f"{hint.judge.title}: the best single move is ", advice, outcome, accept]


def _cluster(board: "Board", at: int) -> Markup:
    now, deck = board.arrangement, board.setting.deck
    rows = now.rows(at)
    hinted = board.hint.move[0] if board.hint and board.hint.move else None
    cards = [deck.card(row, marked=row == hinted, picked=row in board.picked) for row in rows]
    if board.picked and board.picked[0] not in rows:
        control = button("Put here", "place", at, kind="small.push.main")
    elif not rows:
        control = button("Remove", "remove", at, kind="small.push")
    elif len(rows) > 1:
        tip = "Empty this cluster into another"
        control = button("Move all", "pick", rows, kind="small.push", title=tip)
    else:
        control = None
    size = tag("span.note", f"n = {len(rows)}")
    return deck.column(at, now.labels[at], cards, size, control)


def _offer(board: "Board", at: int) -> Markup | None:
    defined = isinstance(board.readings[at], Score)
    if at != board.chosen or not defined or not contest.can_hint(board.arrangement):
        return None
    return tag("div.rank.row", button("Hint: the best single move", "hint", at, kind="small.push"))


def _rank(board: "Board", at: int) -> Markup | None:
    judge, now, textbook = board.setting.judges[at], board.arrangement, board.setting.textbook
    if not (board.competing and contest.can_rank(judge)):
        return None
    place: Any = "Only a two-way split has a rank."
    verdict, to_beat = None, contest.rank(judge, textbook) if textbook else 0
    if now.clusters.k == 2 and isinstance(board.readings[at], Score):
        rank = contest.rank(judge, now)
        place = ["Rank ", tag("b", f"{rank:,}"), f" of {len(judge.splits):,}"]
        if rank == 1 or rank < to_beat:
            verdict = tag("span.better", "★ the best" if rank == 1 else "✓ beats A/B")
    target = f"A/B ranks {to_beat:,}" if textbook else ""
    buttons = (
        button("Hint", "hint", at, kind="small.push"),
        button("Reveal", "reveal", at, kind="small"),
    )
    return tag(
        "div.rank",
        tag("div.between", tag("span", place), verdict),
        tag("div.row", tag("span.note", target), buttons),
    )
