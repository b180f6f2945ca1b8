import itertools
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext

import pytest

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.workers import map_all, share


def test_a_dead_worker_is_reported():
    with pytest.raises(SpeedmadeError, match="died"):
        map_all(os._exit, [1, 1], jobs=2)


def test_endless_tasks_come_in_order_and_leave_no_work_on_a_caller_s_executor():
    begun, released = [], threading.Event()

    def do(number):
        begun.append(number)
        return number if number < 3 else released.wait()

    with ThreadPoolExecutor(1) as executor:
        with closing(share(lambda tell: nullcontext(do), itertools.count(), 1, executor)) as batches:
            first = list(itertools.islice(batches, 3))
        released.set()
    assert first == [[0], [1], [2]] and begun in ([0, 1, 2], [0, 1, 2, 3])
