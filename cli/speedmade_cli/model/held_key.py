"""Keeps a key that is held down from acting for the next person. Terminals never report its release."""

# Systems wait up to this long before they repeat a key, and then repeat it at least this often.
_DELAY_SECONDS = 0.75
REPEAT_SECONDS = 0.25


class HeldKey:
    """A key that has just acted for someone else is doubted. It counts after all if no repeat follows."""

    def __init__(self) -> None:
        self._key, self._at_seconds = "", 0.0
        self._owner: str | None = None
        self._doubts = 0

    def acts(self, key: str, who: str | None, now_seconds: float) -> bool:
        """Note a key press while `who` is asked, or nobody, and say whether it may act."""
        held_seconds = REPEAT_SECONDS if self._doubts else _DELAY_SECONDS
        if key != self._key or now_seconds - self._at_seconds > held_seconds:
            self._owner, self._doubts = None, 0
        self._key, self._at_seconds = key, now_seconds
        if who is None or self._owner in (None, who):
            self._owner = self._owner or who
            return True
        self._doubts += 1
        return False

    def cleared(self, now_seconds: float) -> str | None:
        """The doubted key, once it has proved to be a single press. Press it again."""
        if self._doubts != 1 or now_seconds - self._at_seconds < REPEAT_SECONDS:
            return None
        self._owner, self._doubts = None, 0
        return self._key
