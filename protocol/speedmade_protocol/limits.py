"""Every limit, with its reason. Each is far above real use; past it comes a quick refusal."""

# The table.

MIN_SEATS = 2
MAX_SEATS = 6
"""The rules' own limit."""

MAX_NAME_CHARACTERS = 40
"""Room for any first name and the number that tells two of them apart."""

# Encodings.

MAX_FRAME_BYTES = 256 * 1024
"""One message or file record. The largest honest one, a full batch of entries, is about 90 KiB."""

MAX_ARRAY_ITEMS = 256
"""Array headers allocate before their items arrive. The longest honest array is a batch of entries."""

MAX_FIELD_BYTES = 256
"""One string or byte string. The longest honest one is a name of four-byte characters."""

MAX_NESTING = 4
"""Array depth of a board or a move, the only values of open shape. A board needs all four."""

# Logs.

MAX_ENTRIES = 40_000
"""Ten times the longest game seen on any legal board. A usual game has 200."""

MAX_FILE_BYTES = 128 * 1024 * 1024
"""A proof may hold two full logs of six seats, at about 1 KiB an entry."""

MAX_KNOWN_ENTRIES = 2 * MAX_ENTRIES
"""All branches of one game together: enough to hold the true log beside a forged one."""

MAX_BRANCHES = 32
"""Honest seats leave one behind only when a vote races a Turn. One that outranks all is still taken."""

# What a seat holds for others.

MAX_FUTURE_STATEMENTS = 8
"""For each signer, on heads not yet seen. An honest seat is one or two ahead, and resends what is dropped."""

MAX_REMEMBERED_YESES = 64
"""For each signer, outside Regroups, kept to be compared with later statements."""

MAX_LOOSE_PROOFS = 8
"""For each culprit. One convicts; more are kept beyond this only if they discredit a Regroup."""

MAX_CHECKED_SIGNATURES = 128
"""Remembered so that a Share is verified once, not again inside its Turn. A roll has at most seven."""

MAX_BATCH_ENTRIES = 64
"""In one answer to a peer that catches up, so that live play is never long behind it."""

MAX_ADDRESSES = 12
"""That a seat may give for itself. A laptop with Wi-Fi, a cable, a VPN and IPv6 has about eight."""

# The vote.

MAX_COUNT_STEP = 2**16
"""How far an attempt's count may lie above a seat's newest, so that no one jump uses up all 64 bits."""

MAX_YESES = 10_000
"""That a seat signs in one game, so that endless attempts cannot fill its disk. A vote takes one or two."""

FIRST_RETRY_SECONDS = 0.5
LAST_RETRY_SECONDS = 8.0
"""A seat left waiting after a Yes tries again after one to two times a delay that doubles between these."""

# Presence.

PULSE_SECONDS = 0.5
"""Between a seat's reports, and so the longest that a lost message delays the game."""

ABSENT_SECONDS = 4.0
"""Eight lost reports in a row mean an unreachable seat, not a bad moment on the Wi-Fi."""

# The mesh and the announcements.

MAX_QUEUED_MESSAGES = 128
"""For each link and direction. A roll queues two, and a seat resends what is dropped."""

SILENT_LINK_SECONDS = 3 * PULSE_SECONDS
"""Without a message, before a peer is dialled afresh: soon enough to mend a link before the seat is absent."""

HANDSHAKE_SECONDS = 4.0
"""For a link to be made, so that a dead address or a silent stranger holds a socket no longer."""

MAX_ANNOUNCEMENTS = 128
"""Remembered at once. A running game has up to twelve: a door and a seat for each player."""
