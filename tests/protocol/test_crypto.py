import pytest

from speedmade_protocol.crypto import SigningKey, Verifier, is_sound_key

PRIME = 2**255 - 19
GROUP_ORDER = 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, PRIME) % PRIME


def doubled(y):
    """The y of twice a point of the curve, which needs no x."""
    xx = (y * y - 1) * pow(D * y * y + 1, -1, PRIME)
    return (y * y + xx) * pow(2 + xx - y * y, -1, PRIME) % PRIME


ORDER_8 = int.from_bytes(
    bytes.fromhex("c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a"), "little"
)


@pytest.mark.parametrize("sign", [0, 2**255])
@pytest.mark.parametrize("y", [1, PRIME - 1, 0, ORDER_8, PRIME - ORDER_8, PRIME, PRIME + 1])
def test_every_encoding_of_a_small_order_key_is_refused(y, sign):
    assert doubled(doubled(doubled(y))) == 1
    assert not is_sound_key((y + sign).to_bytes(32, "little"))


def test_real_keys_are_sound():
    assert all(is_sound_key(SigningKey(bytes([n]) * 32).key) for n in range(50))


def test_a_signature_holds_only_for_its_key_its_payload_and_a_reduced_scalar():
    ann, ben, verifier = SigningKey(b"a" * 32), SigningKey(b"b" * 32), Verifier()
    good = ann.sign(b"turn")
    padded = good[:32] + (int.from_bytes(good[32:], "little") + GROUP_ORDER).to_bytes(32, "little")
    assert verifier.holds(ann.key, b"turn", good)
    assert not verifier.holds(ben.key, b"turn", good)
    assert not verifier.holds(ann.key, b"turm", good)
    assert not verifier.holds(ann.key, b"turn", padded)
    assert verifier.holds(ann.key, b"turn", good)
    assert verifier.checks == 4
