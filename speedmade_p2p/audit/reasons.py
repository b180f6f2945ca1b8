"""Why a file is refused, in words for people. None of them blames a player."""

from speedmade_p2p.events import Notice
from speedmade_p2p.text import N_
from speedmade_protocol.faults import Fault, NewerVersion, Reason

_EXPLANATIONS = {
    Reason.NOT_A_LOG: N_("It is not a log or a proof of a game."),
    Reason.NEWER_FORMAT: N_(
        "It has format {theirs}, and this speedmade reads format {ours}. Update speedmade on this computer."
    ),
    Reason.NEWER_RULES: N_(
        "It has rules of version {theirs}, and this speedmade knows version {ours}. "
        "Update speedmade on this computer."
    ),
    Reason.TOO_LARGE: N_("It is larger than any game can be."),
    Reason.DAMAGED: N_("Its bytes were damaged or changed."),
    Reason.ENCODING: N_("It is not written the way that the format prescribes."),
    Reason.NO_TABLE: N_("The list of players is missing."),
    Reason.BAD_SEATS: N_("The players' number, names or colours are not allowed."),
    Reason.BAD_KEY: N_("A player's key is worthless, or is another player's too."),
    Reason.BAD_BOARD: N_("The board or the settings are not allowed."),
    Reason.WRONG_GAME: N_("It belongs to another game."),
    Reason.WRONG_PARENT: N_("It does not follow from the entry before it."),
    Reason.AFTER_THE_END: N_("It comes after the end of the game."),
    Reason.WRONG_SIGNERS: N_("It is not signed by exactly those who must sign it."),
    Reason.BAD_SIGNATURE: N_("A signature does not fit what is written."),
    Reason.OUT_OF_TURN: N_("It was another player's turn."),
    Reason.FALSE_REVEAL: N_("A secret for the die is not the one that was promised."),
    Reason.ILLEGAL_MOVE: N_("The rules do not allow its move."),
    Reason.STALE_ATTEMPT: N_("Its vote is not newer than the vote before."),
    Reason.BAD_STAYERS: N_("Its vote has the wrong list of those who stay."),
    Reason.BAD_RESIGN: N_("Its vote relies on a resignation that does not count."),
    Reason.NO_MAJORITY: N_("Its vote lacks a majority."),
    Reason.BAD_SECRETS: N_("Its vote carries the wrong secrets for the die."),
    Reason.BAD_COMMITMENT: N_("Its vote has the wrong promises for the next die."),
    Reason.CANNOT_JUDGE: N_("The proof lacks the log that it speaks of."),
    Reason.NO_CHEAT: N_("What the proof shows is no cheat."),
}

UNSIGNED = Notice(
    "It is a game in JSON lines, as a league records them. Nothing in it is signed, so it proves nothing. "
    "`speedmade replay` shows it.",
    {},
)


def explanation(fault: Fault) -> Notice:
    versions: dict[str, object] = {}
    if isinstance(fault, NewerVersion):
        versions = {"theirs": fault.theirs, "ours": fault.ours}
    return Notice(_EXPLANATIONS[fault.reason], versions)
