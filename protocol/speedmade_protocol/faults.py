"""The ways in which bytes from a peer or a file can be wrong."""

from enum import StrEnum


class Reason(StrEnum):
    """Why a file, an entry or a message is refused. The values are part of the format."""

    NOT_A_LOG = "not-a-log"
    NEWER_FORMAT = "newer-format"
    TOO_LARGE = "too-large"
    DAMAGED = "damaged"
    ENCODING = "encoding"
    NO_TABLE = "no-table"

    NEWER_RULES = "newer-rules"
    BAD_SEATS = "bad-seats"
    BAD_KEY = "bad-key"
    BAD_BOARD = "bad-board"

    WRONG_GAME = "wrong-game"
    WRONG_PARENT = "wrong-parent"
    AFTER_THE_END = "after-the-end"
    WRONG_SIGNERS = "wrong-signers"
    BAD_SIGNATURE = "bad-signature"

    OUT_OF_TURN = "out-of-turn"
    FALSE_REVEAL = "false-reveal"
    ILLEGAL_MOVE = "illegal-move"

    STALE_ATTEMPT = "stale-attempt"
    BAD_STAYERS = "bad-stayers"
    BAD_RESIGN = "bad-resign"
    NO_MAJORITY = "no-majority"
    BAD_SECRETS = "bad-secrets"
    BAD_COMMITMENT = "bad-commitment"

    CANNOT_JUDGE = "cannot-judge"
    NO_CHEAT = "no-cheat"


class Fault(Exception):
    """Input that the protocol refuses. By itself it blames nobody: only a proof does."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return self.detail


class NewerVersion(Fault):
    """The input is of a format or rules version that this program does not know."""

    def __init__(self, reason: Reason, theirs: int, ours: int) -> None:
        super().__init__(reason, f"it is of version {theirs}, and this program knows version {ours}")
        self.theirs = theirs
        self.ours = ours
