from speedmade_p2p.text import printable


def test_what_could_steer_a_terminal_is_spelt_out():
    assert printable("a\x1b[2J\n\x9b\u202eb\udc80") == r"a\x1b[2J\n\x9b\u202eb\udc80"


def test_names_in_any_script_stay_as_they_are():
    for name in ("Zoë", "李雷", "👩\u200d👧", "علی\u200cرضا", "[red]Jo\u00a0Ann"):
        assert printable(name) == name
