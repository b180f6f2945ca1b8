"""What every view says about a state of the table, in the present language."""

from collections import Counter
from collections.abc import Iterator

from speedmade_cli.model.game import Game
from speedmade_cli.model.table import TableState
from speedmade_cli.wording import scores, verdict, words
from speedmade_cli.wording.i18n import _, ngettext
from speedmade_p2p.events import Member, Moved
from speedmade_p2p.log.variant import Variant
from speedmade_p2p.rules import MIN_SEATS
from speedmade_p2p.storage import StoredGame
from speedmade_protocol.limits import CLOCK_SECONDS, TOP_UP_SECONDS


def lobby_status(state: TableState) -> str:
    """What the table waits for before a game. Nothing, when only the host's word is missing."""
    lobby = state.lobby
    if state.waiting.absent:
        return words.awaited(state.waiting.absent)
    if lobby is None:
        return _("Getting the table ready…")
    if lobby.seats is not None and (free := lobby.seats - len(lobby.members)) > 0:
        line = ngettext("Waiting for {count} more player.", "Waiting for {count} more players.", free)
        return line.format(count=free)
    return "" if lobby.hosting or lobby.seats else _("Waiting for the host to start.")


def role(state: TableState, member: Member) -> str:
    """Who or what takes a seat, in a word."""
    if device := state.device_of(member.who):
        return device.label
    if member.bot:
        return words.level(member.level) if member.level else _("bot")
    return _("here") if member.local else _("connected")


def how_far(game: Game, seat: int) -> str:
    """`72%`, for a seat without a place."""
    return f"{int(game.done(seat) * 100)}%" if game.position.cones[seat] else _("out")


def unplaced(game: Game) -> list[str]:
    """A sentence for each player who is still on the track when the game ends."""
    line = _("{name} got {share} of the way.")
    return [
        line.format(name=game.players[seat].name, share=how_far(game, seat))
        for seat in game.ranking
        if game.position.over and seat not in game.position.places and game.position.cones[seat]
    ]


def variant(state: TableState) -> list[str]:
    """How the lobby's table differs from the standard game."""
    if not (lobby := state.lobby):
        return []
    return words.variant(Variant.of(lobby.board, ((each.name, each.head_start) for each in lobby.members)))


def clock(state: TableState) -> list[str]:
    """The time that the lobby's host gives each player. A host is told it only if she has chosen one."""
    lobby = state.lobby
    if lobby and lobby.clock_seconds is not None:
        return [_("The host's clock: {time} for each roll.").format(time=words.duration(lobby.clock_seconds))]
    usual = _("The host's clock: {time} each, and every turn adds {more}.")
    times = {"time": words.duration(CLOCK_SECONDS), "more": words.duration(TOP_UP_SECONDS)}
    return [usual.format(**times)] if lobby and not lobby.hosting else []


def time_left(state: TableState, who: str) -> str:
    """The warning for a person whose time is running out, and otherwise nothing."""
    if (seconds := state.seconds_left.get(who)) is None:
        return ""
    line = ngettext("{name} has {count} second left.", "{name} has {count} seconds left.", seconds)
    return line.format(name=state.name_of(who), count=seconds)


def shared_computer(state: TableState) -> list[str]:
    """One sentence, if a computer in the lobby holds enough seats to outvote or to stop the others."""
    members = state.lobby.members if state.lobby else ()
    computers = Counter(member.computer for member in members)
    if len(members) <= MIN_SEATS or len(computers) == 1:
        return []
    [(largest, seats)] = computers.most_common(1)
    if 2 * seats > len(members):
        line = _("One computer plays for {names}: it cannot steer the dice, but it can vote anyone else out.")
    elif 2 * seats < len(members):
        return []
    elif len(computers) == 2:
        line = _("Each computer has half of the seats, so neither can go on without the other.")
    else:
        line = _(
            "One computer plays for {names}: it cannot steer the dice, but the rest cannot go on without it."
        )
    return [line.format(names=words.listed(each.name for each in members if each.computer == largest))]


def waits(state: TableState) -> list[str]:
    """Who is awaited, and then how the vote on them stands."""
    if not (absent := state.waiting.absent):
        return []
    voted = _("You voted to go on without {names}. Everyone who stays must agree.")
    own = [voted.format(names=words.listed(each.name for each in absent))] if state.voted else []
    return [*words.sentences(state.waiting, ()), *own]


def piloted(state: TableState) -> str:
    """For whom the autopilot plays, if for anyone."""
    names = [state.name_of(who) for who in state.people if who in state.autopilot]
    return _("The autopilot plays for {names}.").format(names=words.listed(names)) if names else ""


def result(game: Game, *, on_phone: bool = False) -> str:
    """The podium's verdict, with this laptop's part in the dice. Nothing before the game is audited."""
    laptop = _("The laptop") if on_phone else _("This laptop")
    checked = (
        [verdict.sentence(game.report, _part_in_dice(game).format(laptop=laptop))] if game.report else []
    )
    return " ".join([*checked, *stand_ins(game)])


def stand_ins(game: Game) -> Iterator[str]:
    for name, count in game.ended.stand_in_moves if game.ended else ():
        yield ngettext(
            "A stand-in made {count} move for {name}.", "A stand-in made {count} moves for {name}.", count
        ).format(count=count, name=name)


def _part_in_dice(game: Game) -> str:
    """A seat adds to the dice only while it races, and a spectator never does."""
    makers = [{part.seat for part in step.reveals} for step in game.steps if isinstance(step, Moved)]
    ours = set(game.started.local)
    if not any(seats & ours for seats in makers):
        return ""
    if all(seats <= ours for seats in makers):
        return _("{laptop} made all the dice.")
    if all(seats & ours for seats in makers):
        return _("{laptop} helped to make every die.")
    return _("{laptop} helped to make every die for as long as one of its players raced.")


def tally(game: Game) -> str:
    """Who has won how often this evening. Nothing while nobody has won this game."""
    return scores.tally(game.evening) if game.evening and game.position.places else ""


def stored_game(game: StoredGame) -> tuple[str, str, str]:
    """When it was played, how it stands, and who plays."""
    names = words.listed(player.name for player in game.players)
    return f"{game.played:%Y-%m-%d %H:%M}", verdict.stored(game), names


def phone_invitation(state: TableState) -> list[str]:
    """What goes beside the QR code."""
    if not (phones := state.phones):
        return []
    return [_("Phones: scan the code, or open"), phones.address, _("The page then asks for:"), phones.words]


def away_phones(state: TableState) -> list[str]:
    line = _("The phone of {name} is not connected.")
    elsewhere = [state.game.players[seat].name for seat in state.away_elsewhere] if state.game else []
    return [line.format(name=name) for name in (*map(state.name_of, state.away), *elsewhere)]
