"""What a guest has had time to see of the lobby, so that a host cannot change it just before signing."""

from collections.abc import Collection, Iterator

from speedmade_p2p.events import Notice
from speedmade_p2p.names import fold_name
from speedmade_p2p.net.door.messages import Seated
from speedmade_p2p.node.lobby.signing import terms_of
from speedmade_p2p.text import N_

SEEN_AFTER_SECONDS = 3.0


class Seen:
    """What one person has seen. At a rematch she already knows the board and rules of the `last_game`."""

    def __init__(self, last_game: Seated | None) -> None:
        self.question: tuple[Notice, ...] = ()
        """The changes that she is being asked about. Until she accepts, nothing more counts as seen."""
        self._terms = last_game
        self._seen: Seated | None = None
        self._shown: Seated | None = None
        self._asked: Seated | None = None
        self._shown_at = 0.0

    def show(self, lobby: Seated | None, now: float) -> None:
        """Note what her view shows from now on: None while the link is lost."""
        if self._shown and not self.question and now >= self._shown_at + SEEN_AFTER_SECONDS:
            self._seen = self._terms = self._shown
        if lobby != self._shown:
            self._shown, self._shown_at = lobby, now
        self._seen, self._terms = self._seen or lobby, self._terms or lobby

    def check(self, lobby: Seated, ignored_keys: Collection[bytes], now: float) -> None:
        """She is about to sign this lobby. Open the question if it is not the one that she has seen."""
        self.show(self._shown, now)
        if not self.question:
            members = _other_members(self._seen or lobby, lobby, ignored_keys)
            self._asked, self.question = lobby, (*_other_terms(self._terms or lobby, lobby), *members)

    def accept(self, now: float) -> None:
        self._seen = self._terms = self._asked
        self.question, self._shown_at = (), now


def _other_terms(old: Seated, new: Seated) -> Iterator[Notice]:
    (old_board, old_points), (board, points) = terms_of(old), terms_of(new)
    if old.board != new.board:
        yield Notice("The board has changed. It is now {board}.", {"board": board.name})
    if old_board.rules and not board.rules:
        yield Notice("There are no house rules any more.", {})
    elif old_board.rules != board.rules:
        yield Notice("The house rules are now: {rules}.", {"rules": ", ".join(board.rules)})
    before = {member.key: point for member, point in zip(old.members, old_points, strict=True)}
    for member, point in zip(new.members, points, strict=True):
        if point != before.get(member.key, 0):
            begins, none = N_("{name} now begins on point {point}."), N_("{name} has no head start any more.")
            yield Notice(begins if point else none, {"name": member.name, "point": point})


def _other_members(old: Seated, new: Seated, ignored_keys: Collection[bytes]) -> list[Notice]:
    """Who has gone and who has come. If nobody has gone, newcomers took free seats and are no change."""
    before, now = (
        {(it.key, fold_name(it.name), it.bot): it.name for it in lobby.members if it.key not in ignored_keys}
        for lobby in (old, new)
    )
    gone = [Notice("{name} has left the table.", {"name": before[it]}) for it in before if it not in now]
    come = [Notice("A new player has sat down: {name}.", {"name": now[it]}) for it in now if it not in before]
    return gone and gone + come
