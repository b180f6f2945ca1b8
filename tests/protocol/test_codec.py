import pytest
from hypothesis import given
from hypothesis import strategies as st

from speedmade_protocol import codec
from speedmade_protocol.faults import Fault, Reason
from speedmade_protocol.limits import MAX_FRAME_BYTES

values = st.recursive(
    st.integers(0, 2**64 - 1) | st.text(max_size=40) | st.binary(max_size=70),
    lambda inner: st.lists(inner, max_size=20).map(tuple),
    max_leaves=30,
)


@given(values)
def test_a_value_comes_back_as_it_was(value):
    assert codec.unpack(codec.pack(value)) == value


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(b"", id="nothing"),
        pytest.param(b"\xcc\x01", id="padded number"),
        pytest.param(b"\xd0\x01", id="signed number"),
        pytest.param(b"\xd9\x01a", id="padded string"),
        pytest.param(b"\xdc\x00\x01\x01", id="padded array"),
        pytest.param(b"\xa1\xff", id="broken UTF-8"),
        pytest.param(b"\x01\x01", id="trailing byte"),
        pytest.param(b"\x92\x01", id="cut array"),
        pytest.param(b"\x81\x01\x01", id="map"),
        pytest.param(b"\xd4\x01\x01", id="extension"),
        pytest.param(b"\xdd\xff\xff\xff\xff", id="huge array"),
        pytest.param(b"\x91" * 60_000 + b"\x01", id="deep nesting"),
    ],
)
def test_other_encodings_are_refused(data):
    with pytest.raises(Fault) as caught:
        codec.unpack(data)
    assert caught.value.reason is Reason.ENCODING


def test_an_oversize_frame_is_refused_unread():
    with pytest.raises(Fault) as caught:
        codec.unpack(bytes(MAX_FRAME_BYTES + 1))
    assert caught.value.reason is Reason.TOO_LARGE


@pytest.mark.parametrize("value", [True, 1.0, -1, None, b"1", {}, (((((1,),),),),), (False,)], ids=repr)
def test_a_board_or_move_holds_only_numbers_strings_and_shallow_arrays(value):
    with pytest.raises(Fault):
        codec.plain(value)
