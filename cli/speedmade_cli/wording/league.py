"""A league in lines of text: its plan, an engine's fault, and the results."""

from collections.abc import Iterator, Sequence
from itertools import chain

from speedmade_cli.command_line import as_typed
from speedmade_cli.wording.i18n import _, explain, fill, ngettext
from speedmade_p2p.league import EngineFault, Score, Standings
from speedmade_p2p.league.terms import Terms
from speedmade_p2p.rules.terms import PODIUM
from speedmade_p2p.text import printable


def plan(terms: Terms, resumed: int) -> Iterator[str]:
    values = {"seed": terms.seed, "games": terms.planned}
    if terms.planned is None:
        line = _("Playing until it is settled, with seed {seed}.")
    elif terms.sprt:
        line = _("Playing until it is settled or up to game {games}, with seed {seed}.")
    elif terms.tables > 1 and terms.only is None:
        line = _("Playing {games} games with seed {seed}: {each} at each of {tables} tables of {seats}.")
    else:
        line = ngettext(
            "Playing {games} game with seed {seed}.", "Playing {games} games with seed {seed}.", terms.planned
        )
    yield line.format(each=terms.games_per_table, tables=terms.tables, seats=terms.seats, **values)
    if resumed:
        line = ngettext(
            "Going on from {games} recorded game.", "Going on from {games} recorded games.", resumed
        )
        yield line.format(games=resumed)


def fault(terms: Terms, fault: EngineFault, replaying: list[str]) -> Iterator[str]:
    name, line = terms.entrants[fault.entrant].name, _("{name}, game {game}, entry {entry}: {why}")
    yield printable(line.format(name=name, game=fault.game, entry=fault.entry, why=explain(fault)))
    yield "  " + _("Request: {request}").format(request=fault.request)
    yield "  " + _("To play that game again: {command}").format(command=printable(as_typed(replaying)))


def results(terms: Terms, standings: Standings) -> Iterator[str]:
    bots = standings.bots
    ranked = sorted(range(len(bots)), key=lambda index: (-bots[index].rating, -bots[index].wins))
    yield from _ranking(terms, [bots[index] for index in ranked])
    if len(bots) > 2:
        yield from ("", _("How often each row finished ahead of each column, in per cent:"))
        yield from _who_beat_whom(bots, ranked)
    if standings.thinking:
        rows = [
            [
                str(each.requests),
                fill("{mean:.1f} ms", mean=each.mean_seconds * 1e3),
                fill("{longest:.1f} ms", longest=each.longest_seconds * 1e3),
                each.name,
            ]
            for each in standings.thinking
        ]
        yield from ("", *_table([_("Requests"), _("Mean time"), _("Longest"), _("Engine")], rows))
    yield ""
    yield from map(printable, _comparison(terms, standings))
    line = ngettext(
        "{games} game on {board} with seed {seed}: {rolls} rolls in {seconds:.1f} s.",
        "{games} games on {board} with seed {seed}: {rolls} rolls in {seconds:.1f} s.",
        standings.games,
    )
    board = " + ".join([terms.board.name, *terms.board.rules])
    yield fill(
        line,
        games=standings.games,
        board=board,
        seed=standings.seed,
        rolls=standings.rolls,
        seconds=standings.seconds,
    )


def _ranking(terms: Terms, ranked: list[Score]) -> Iterator[str]:
    places = min(PODIUM, terms.seats - 1)
    faults = any(entrant.command is not None for entrant in terms.entrants)
    rows = [
        [
            str(rank),
            f"{score.rating:.0f}",
            f"{score.rating_low:.0f} - {score.rating_high:.0f}",
            str(score.games),
            *map(str, score.places[:places]),
            fill("{rate:.1%}", rate=score.rate),
            fill("{low:.1%} - {high:.1%}", low=score.low, high=score.high),
            *[str(score.faults)] * faults,
            score.name + _remark(terms, score),
        ]
        for rank, score in enumerate(ranked, 1)
    ]
    head = chain(
        ["#", _("Rating"), _("95% interval"), _("Games")],
        [_("Wins"), _("2nd"), _("3rd")][:places],
        [_("Rate"), _("95% interval"), *[_("Faults")] * faults, _("Bot")],
    )
    return _table(list(head), rows)


def _remark(terms: Terms, score: Score) -> str:
    if not score.faults:
        return ""
    if terms.forfeit:
        line = ngettext("(forfeited {count} game)", "(forfeited {count} games)", score.faults)
    else:
        line = ngettext("(a stand-in made {count} move)", "(a stand-in made {count} moves)", score.faults)
    return " " + line.format(count=score.faults)


def _who_beat_whom(bots: Sequence[Score], ranked: list[int]) -> Iterator[str]:
    def share(row: int, column: int) -> str:
        ahead, behind = bots[row].beat[column], bots[column].beat[row]
        return f"{100 * ahead / (ahead + behind):.0f}" if ahead + behind else "-"

    ranks = [str(rank) for rank in range(1, len(bots) + 1)]
    rows = [
        [rank, *(share(row, column) for column in ranked), bots[row].name]
        for rank, row in zip(ranks, ranked, strict=True)
    ]
    return _table(["#", *ranks, _("Bot")], rows, gap=" " if len(bots) > 10 else "  ")


def _comparison(terms: Terms, standings: Standings) -> Iterator[str]:
    name = standings.bots[0].name
    if estimate := standings.estimate:
        line = _("With the luck taken out, {name} wins {rate:.1%} ({low:.1%} - {high:.1%}).")
        yield fill(line, name=name, rate=min(1, max(0, estimate.rate)), low=estimate.low, high=estimate.high)
    if terms.sprt:
        line = {
            "high": _("Settled: {name} wins more than {low:g}%."),
            "low": _("Settled: {name} wins less than {high:g}%."),
            None: _("Not settled yet whether {name} wins {low:g}% or {high:g}%: that needs more games."),
        }[standings.decision]
        yield fill(line, name=name, low=terms.sprt[0], high=terms.sprt[1])


def _table(head: list[str], rows: list[list[str]], gap: str = "  ") -> Iterator[str]:
    """Figures to the right of their columns, and last a name, which may be of any length."""
    widths = [max(map(len, column)) for column in zip(head, *rows, strict=True)]
    for *figures, name in (head, *rows):
        yield gap.join([*map(str.rjust, figures, widths), printable(name)])
