import gc
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from orangecontrib.bagofwords.core.interpreter import NO_GARBAGE_COLLECTION, SharedSetting


def test_the_setting_holds_while_any_thread_is_inside_and_is_then_put_back():
    values = ["usual"]
    setting = SharedSetting(lambda: values[-1], values.append, "changed")

    def inside(_):
        with setting:
            return {values[-1] for _ in range(200)}

    with (
        SharedSetting(sys.getswitchinterval, sys.setswitchinterval, 1e-6),
        ThreadPoolExecutor(8) as pool,
    ):
        assert set().union(*pool.map(inside, range(3000))) == {"changed"}
    assert values == ["usual", *["changed", "usual"] * (len(values) // 2)]


def test_uses_may_overlap_and_fail():
    NO_GARBAGE_COLLECTION.__enter__()
    with pytest.raises(KeyError), NO_GARBAGE_COLLECTION:
        raise KeyError
    assert not gc.isenabled()
    NO_GARBAGE_COLLECTION.__exit__()
    assert gc.isenabled()
