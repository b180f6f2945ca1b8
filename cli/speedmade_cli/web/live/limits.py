"""What the page's server puts up with. Wrong words are slowed by the door's own throttle."""

MAX_BODY_BYTES = 1024
"""The largest request is a name and a colour."""

MAX_DEVICES = 24
"""Six players, with as many onlookers and some forgotten browsers. Unused ones make room for new ones."""

MAX_STREAMS_PER_DEVICE = 3
"""One for each tab. A browser has six connections to a server, and needs the rest for its taps."""

MAX_CONNECTIONS = 96
"""With the node's own sockets, this stays within the 256 files that macOS lets a program open."""

MAX_CONNECTIONS_PER_ADDRESS = 32
"""So that one computer cannot take them all."""

REQUESTS_AT_ONCE = 60
REQUEST_GAP_SECONDS = 0.05
"""For each device that was let in, and for each address of those that were not. No finger is that quick."""

WORDS_QUEUE_SECONDS = 5.0
"""How long a try of the words may wait for its turn."""

PING_SECONDS = 3.0
"""A page answers each ping, since a sleeping phone's connection looks open."""

SILENCE_SECONDS = 10.0
"""After this, a device that answers no ping is away, and a connection that gets nowhere is closed."""

ADVICE_SECONDS = 45.0
"""How long the laptop waits for a first phone before it says what to try."""

ANSWER_SECONDS = 0.05
"""If the node has not answered a roll or a move by then, the page is told that its tap has arrived."""
