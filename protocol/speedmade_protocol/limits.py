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

MAX_MOVE_BYTES = 256
"""Encoded, so that any two Turns fit one proof. The longest legal move has about 120."""

# Logs.

MAX_ENTRIES = 40_000
"""Ten times the longest game seen on any legal board. A usual game has 200."""

MAX_FILE_BYTES = 128 * 1024 * 1024
"""A proof may hold two full logs of six seats, at about 1 KiB an entry."""

MAX_KNOWN_ENTRIES = 2 * MAX_ENTRIES
"""All branches of one game together: enough to hold the true log beside a forged one."""

MAX_REGROUPS = 256
MAX_KNOWN_REGROUPS = 2 * MAX_REGROUPS
"""In a log, and in all branches, since each Yes is compared with all others. A usual game has none."""

MAX_BRANCHES = 32
MAX_OUTRANKING_BRANCHES = 2 * MAX_BRANCHES
"""Honest seats leave one behind only when a vote races a Turn. The second half is for those that outrank."""

# What a seat holds for others.

MAX_FUTURE_STATEMENTS = 8
"""For each signer, on heads not yet seen. An honest seat is one or two ahead, and resends what is dropped."""

MAX_REMEMBERED_YESES = 64
"""For each signer, outside Regroups, kept to be compared with later statements."""

MAX_LOOSE_PROOFS = 8
MAX_PROOFS = 2 * MAX_LOOSE_PROOFS
"""For each culprit. One convicts; the second half is for those that discredit a Regroup."""

MAX_CHECKED_SIGNATURES = 128
"""Remembered so that a Share is verified once, not again inside its Turn. A roll has at most seven."""

MAX_BATCH_ENTRIES = 64
"""In one answer to a peer that catches up, so that live play is never long behind it."""

MAX_ADDRESSES = 12
"""That a seat may give for itself. A laptop with Wi-Fi, a cable, a VPN and IPv6 has about eight."""

# What a peer may cost.

WORK_PER_SECOND = 500
MAX_WORK_AT_ONCE = 1000
"""For each peer, in signature checks: a twentieth of a core. An honest one that waits needs about 15."""

MAX_RELAYS = 6
"""Of one seat's Pulses, Yeses and Resigns between two reports. An honest seat signs one or two."""

# The vote.

MAX_COUNT_STEP = 2**16
MAX_COUNT = 2**63
"""How far one seat can raise the count of attempts, and several can, so that the 64 bits never run out."""

MAX_YESES = 10_000
"""That a seat signs for one set of stayers, so that attempts cannot fill its disk. A vote takes a few."""

MAX_OPENED_REGROUPS = (MAX_REGROUPS - MAX_SEATS) // MAX_SEATS
"""One seat's part of a log's Regroups, beyond which it can only put seats out."""

EASY_REGROUPS = 16
"""After opening so many, a seat doubles its pause before each removal. It would use its part in a year."""

RETRY_SECONDS = 0.5
"""Before a seat replaces an attempt that has failed. The pause between repeats grows by as much each time."""

REMOVAL_SECONDS = 3.0
"""For all who stay to answer an attempt to put a seat out, before its opener takes it back."""

# Clocks.

CLOCK_SECONDS = 360.0
TOP_UP_SECONDS = 90.0
"""A full clock, and what each of a seat's turns adds: ample for a minute a move, and five minutes once."""

DEBT_SECONDS = 2.0
"""A shorter debt is not counted. By then an honest seat has been sent what it lacks three times."""

# A restored seat.

RECALL_SECONDS = 2.0
"""Without a sign of life from its own key, before it trusts its peers' answers. A twin sends four Pulses."""

MAX_STRAY_PULSES = MAX_SEATS
"""Ever newer Pulses of its own that it may be shown, one by each peer. More come only from a live twin."""

# Presence.

PULSE_SECONDS = 0.5
"""Between a seat's reports, and so the longest that a lost message delays the game."""

ABSENT_SECONDS = 4.0
"""Eight lost reports in a row mean an unreachable seat, not a bad moment on the Wi-Fi."""

# The mesh and the announcements.

MAX_QUEUED_MESSAGES = 128
MAX_LINK_BACKLOG_BYTES = 4 * MAX_FRAME_BYTES
"""Sent on one link and not yet read. A roll queues two messages, and a seat resends what is dropped."""

MAX_MESSAGES_AT_ONCE = 8
"""Read from one link before the others have their turn."""

PEER_MESSAGES_PER_SECOND = 4000
PEER_BYTES_PER_SECOND = 8 * 1024 * 1024
"""Read from one peer; the rest waits. Two bots without a pause send 1,000, and a catch-up 1 MiB."""

SILENT_LINK_SECONDS = 3 * PULSE_SECONDS
"""Before a peer is dialled afresh: soon enough to mend a link before its seat counts as absent."""

HANDSHAKE_SECONDS = 4.0
"""For a link to be made, so that a dead address or a silent stranger holds a socket no longer."""

MAX_PEER_LINKS = 4
"""That a peer has proved. An honest pair settles on one, from the few that both dialled at the start."""

MAX_MESH_STRANGERS = 24
"""Accepted connections of one node that have sent no message. Nine pairs of seats make 18 at the start."""

WANTED_DESCRIPTORS = 4096
"""A link takes up to five, and a seat that lists false addresses can make a node open a few hundred."""

MAX_ANNOUNCEMENTS = 128
"""Remembered at once. A running game has up to twelve: a door and a seat for each player."""

# The door.

MAX_CODE_CHARACTERS = 60
"""Three long words. Even in four-byte characters they fit one field."""

MAX_GUEST_MESSAGE_BYTES = 2048
"""From a guest to a door. The largest honest one, an offer with every address, is about 700 bytes."""

MAX_DOOR_BACKLOG_BYTES = 2 * MAX_FRAME_BYTES
"""Sent to a guest and not yet read. A spectator is sent more only as it reads, so it never gets here."""

MAX_DOOR_STRANGERS = 64
"""Connections that have not proved the code. One more displaces an idler of the most crowded address."""

MAX_DOOR_VISITORS = 40
"""Connections that have proved it: spectators, guests, and bots that wait for the next game."""

MAX_SPECTATORS = 16
"""At one door, which leaves the other visitors' places to guests. Every seat has a door."""

DOOR_HANDSHAKE_SECONDS = 10.0
"""For a stranger to send its part of the handshake, which takes a tenth of a second."""

DOOR_QUEUE_SECONDS = 40.0
"""For a whole handshake that is being slowed, so that a guest outlasts guessers at its own address."""

DOOR_PING_SECONDS = 2.0
DOOR_SILENCE_SECONDS = 10.0
"""Five lost pings in a row mean that the other side of a door has gone."""

SIGNING_SECONDS = 20.0
"""For a guest to answer in a round of signing the Table, which needs a few writes to a slow disk."""

ADDRESS_TRIES_AT_ONCE = 5
ADDRESS_TRY_GAP_SECONDS = 1.0
"""Wrong codes from one address: a few typing mistakes are free, and all drawn codes take five years."""

DOOR_TRIES_AT_ONCE = 20
DOOR_TRY_GAP_SECONDS = 0.15
"""Handshakes at one door, right or wrong. They cost little of a core, and all drawn codes take 9 months."""

MAX_REMEMBERED_ADDRESSES = 1024
"""Whose tries a door counts. Four times a home network; the limit for the whole door holds regardless."""

GUEST_TRIES_AT_ONCE = 32
GUEST_TRY_GAP_SECONDS = 10.0
"""Doors at which a guest's code fails, each a guess for a false host. A club evening has fewer tables."""

GUEST_PATIENCE_SECONDS = 10.0
"""Before a guest gives up on an address, or on finding a table where its code is right."""

# Outside engines.

MAX_ANSWER_BYTES = 64 * 1024
"""One line from an engine. A move takes 70 bytes at most, and the rest is room for keys of its own."""

MAX_LAST_WORDS_BYTES = 1024
"""Kept from the end of an engine's standard error, for a fault's report. That holds an error's last line."""

ENGINE_EXIT_SECONDS = 1.0
"""For an engine to save its files and exit after its input ends, before it is killed."""

# The data folder.

MAX_SET_ASIDE_LOGS = 8
"""For each seat, so that cheats who swap branches cannot fill a disk. Later ones replace only the last."""

MAX_DOCUMENT_BYTES = 64 * 1024
"""A key, a seat's secrets or its settings. The largest, with long names and a full board, is under 10 KiB."""
