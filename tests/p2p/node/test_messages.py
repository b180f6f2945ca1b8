import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from speedmade_p2p.log.referee import board_value
from speedmade_p2p.net.door import messages as m
from speedmade_p2p.net.door.handshake import DoorError
from speedmade_p2p.rules import load_board
from speedmade_protocol.limits import MAX_ADDRESSES, MAX_GUEST_MESSAGE_BYTES
from tests.tables import MemoryTable

KEY, SIGNATURE = b"k" * 32, b"s" * 64
OFFER = m.Offer(KEY, KEY, KEY, 1, 65535, ("10.0.0.1", "fd00::1"))
SAMPLES = [
    m.Sit("Zoë", "", True, False, KEY, SIGNATURE),
    m.Watch(b""),
    m.Where(KEY),
    m.Refused(m.Why.FULL),
    m.Hold(),
    m.Here(((0, 4000), (5, 4001))),
    m.Seated(
        "a b c", 7, 0, board_value(load_board("garden")), (m.WireMember(7, "Ann", "red", False, KEY),), ()
    ),
    m.Prepare(KEY),
    OFFER,
    m.Propose((OFFER, OFFER)),
    m.Signed(KEY, SIGNATURE),
    m.Start((SIGNATURE, SIGNATURE)),
    m.Doors(("10.0.0.1:4000",)),
    m.Awaited(((1, 12, False), (2, 300, True)), can_vote=True),
    m.Entries(tuple(link.entry for link in MemoryTable(2).play(1).head.since())),
]
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-1, 2**64 - 1)
    | st.floats()
    | st.text(max_size=8)
    | st.binary(max_size=70),
    lambda inner: st.lists(inner, max_size=4),
    max_leaves=8,
)


def refused_or_exact(data):
    try:
        message = m.decode(data)
    except DoorError:
        return True
    return m.encode(message) == data


@pytest.mark.parametrize("message", SAMPLES, ids=lambda message: type(message).__name__)
def test_a_message_reads_back(message):
    read = m.decode(m.encode(message))
    assert type(read) is type(message) and read == message


def test_the_bytes_are_those_of_the_spec():
    assert m.encode(m.Refused(m.Why.FULL)).hex() == "92a772656675736564a466756c6c"


def test_the_largest_offer_fits():
    widest = "ffff:" * 7 + "ffff%" + "z" * 32
    assert len(m.encode(OFFER._replace(hosts=(widest,) * MAX_ADDRESSES))) <= MAX_GUEST_MESSAGE_BYTES


@pytest.mark.parametrize(
    "change",
    [
        {"name": "\x1b[2J"},
        {"name": "\u200b"},
        {"name": " "},
        {"name": "x" * 41},
        {"colour": "pink"},
        {"bot": 2},
    ],
)
def test_an_unfit_field_is_refused(change):
    with pytest.raises(DoorError):
        m.decode(m.encode(SAMPLES[0]._replace(**change)))


@given(st.binary(max_size=64))
def test_any_bytes(data):
    assert refused_or_exact(data)


@settings(max_examples=300)
@given(st.sampled_from(SAMPLES), st.integers(0, 10_000), st.binary(max_size=2), st.integers(0, 2))
def test_any_damage(message, at, patch, dropped):
    data = m.encode(message)
    at %= len(data)
    assert refused_or_exact(data[:at] + patch + data[at + dropped :])


@settings(max_examples=300)
@given(st.sampled_from(SAMPLES), st.integers(0, 6), VALUES)
def test_any_value_in_any_field(message, at, value):
    fields = msgpack.unpackb(m.encode(message))
    fields[at % len(fields)] = value
    assert refused_or_exact(msgpack.packb(fields))
