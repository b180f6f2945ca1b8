import pytest

from tests.p2p.storage.samples import ENTRIES, JOURNAL, create


@pytest.fixture
def stored(data_dir):
    """The data folder, with one closed seat in mid-game."""
    with create(entries=ENTRIES[:1]) as store:
        store.append_log(ENTRIES[1:])
        for record in JOURNAL:
            store.append_journal([record])
    return data_dir
