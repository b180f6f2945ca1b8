from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from speedmade_p2p.net.door.handshake import (
    REFUSAL,
    DoorError,
    Handshake,
    Keys,
    OtherVersion,
    WrongCode,
    check_hello,
    frame_length,
    hello,
)

DOOR_ID = bytes(16)


def shake(guest_code, door_code, guests_door_id=DOOR_ID):
    guest, door = Handshake("guest", guest_code, guests_door_id), Handshake("door", door_code, DOOR_ID)
    return guest.finish(door.offer), door.finish(guest.offer)


def test_equal_codes_give_a_fresh_key_that_both_confirm():
    guest, door = shake("a b c", "a b c")
    guest.check(door.confirmation)
    door.check(guest.confirmation)
    assert guest.binding == door.binding != shake("a b c", "a b c")[0].binding


@pytest.mark.parametrize("guests", [("a b d", DOOR_ID), ("a b c", b"\1" * 16)])
def test_another_code_or_door_id_is_not_confirmed(guests):
    guest, door = shake(guests[0], "a b c", guests[1])
    with pytest.raises(WrongCode):
        door.check(guest.confirmation)
    with pytest.raises(WrongCode):
        guest.check(door.confirmation)


def test_a_guests_own_confirmation_or_a_refusal_does_not_pass_for_the_doors():
    guest = Keys("guest", bytes(32))
    for answer in guest.confirmation, REFUSAL:
        with pytest.raises(WrongCode):
            guest.check(answer)


def test_a_frame_opens_once_in_order_and_only_at_the_other_side():
    guest, door = Keys("guest", bytes(32)), Keys("door", bytes(32))
    first, second = guest.seal(b"secret")[4:], guest.seal(b"secret")[4:]
    assert first != second and b"secret" not in first
    for keys, frame in (guest, first), (door, second), (door, bytes([first[0] ^ 1]) + first[1:]):
        with pytest.raises(DoorError):
            keys.open(frame)
    assert door.open(first) == b"secret"
    with pytest.raises(DoorError):
        door.open(first)
    assert door.open(second) == b"secret"


def test_a_length_is_refused_just_past_its_limits():
    assert [frame_length(length.to_bytes(4, "big"), 100) for length in (16, 116)] == [16, 116]
    for length in 15, 117, 2**32 - 1:
        with pytest.raises(DoorError):
            frame_length(length.to_bytes(4, "big"), 100)


def test_a_hello_names_its_version():
    with pytest.raises(OtherVersion, match="258"):
        check_hello(b"SMDOOR\1\2")


@given(st.binary(max_size=12) | st.binary(max_size=3).map(b"SMDOOR".__add__))
def test_no_other_hello_passes(data):
    with suppress(DoorError):
        check_hello(data)
        assert data == hello()


@settings(max_examples=25)
@given(st.binary(min_size=32, max_size=32).map(b"A".__add__) | st.binary(max_size=40))
@example(b"A\1" + bytes(31))
@example(b"A" + bytes(32))
@example(b"A" + b"\xff" * 32)
@example(b"B" + bytes(32))
def test_junk_for_an_offer_is_refused_or_confirms_nothing(offer):
    with pytest.raises(DoorError):
        Handshake("door", "a b c", DOOR_ID).finish(offer).check(REFUSAL)
