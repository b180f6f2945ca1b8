"""How much work each peer may cause, so that one flood leaves time for everyone else.

Whatever arrives beyond the budget is dropped unread. That is safe, since a link may lose any message.
"""

from speedmade_protocol.limits import MAX_WORK_AT_ONCE, WORK_PER_SECOND


class Cost:
    """Prices in units of about one signature check."""

    MESSAGE = 2
    BYTES_FOR_ONE = 512
    STATEMENT = 1
    YES = 8
    """It may hold five Resigns, and is compared with its signer's other statements."""
    PROOF = 4
    REFUSED_ENTRY = 12
    ENTRIES_FOR_ONE = 4
    """Sent to a peer that asks for them."""
    ROLL = 24
    """What a peer's part of a roll can cost, relays included. Each new entry gives it back to every peer."""


class Budget:
    """The work that each of `seats` may still cause."""

    def __init__(self, seats: int) -> None:
        self._left = [float(MAX_WORK_AT_ONCE)] * seats

    def spend(self, peer: int, work: int) -> bool:
        """Charge the peer, unless it has nothing left. It may overdraw once, so any message can get in."""
        if self._left[peer] <= 0:
            return False
        self._left[peer] -= work
        return True

    def refill(self, seconds: float) -> None:
        self.grant(seconds * WORK_PER_SECOND)

    def grant(self, work: float) -> None:
        self._left = [min(left + work, MAX_WORK_AT_ONCE) for left in self._left]
