"""The library that reuses freed blocks, against a stand-in driver that logs what reaches it."""

import os
import subprocess

import pytest

from stand_in import BUILD, VARIABLES, compiled, script


@pytest.fixture
def reaching(tmp_path):
    def run(command, reuses=True, **more):
        log = tmp_path / "log"
        log.write_text("")
        variables = os.environ | VARIABLES | more | {"STAND_IN_LOG": str(log)}
        variables["LD_PRELOAD"] = str(BUILD / "libslicewise_reuse.so")
        if reuses:
            variables["SLICEWISE_WATCH_REUSE"] = "1"
        command = script(tmp_path, command) if isinstance(command, str) else command
        subprocess.run(command, env=variables, check=True)
        return log.read_text().splitlines()

    return run


LOOP = "for _ in range(3):\n    assert free(allocate(1000)) == 0"


def test_a_block_is_made_once_and_each_free_still_waits(reaching):
    assert reaching(LOOP) == ["allocate 1000", "wait", "wait", "wait"]


def test_nothing_changes_in_the_runs_as_it_is(reaching):
    assert reaching(LOOP, reuses=False) == ["allocate 1000", "free 1000"] * 3


def test_a_program_that_links_the_driver_is_reached(reaching, tmp_path):
    text = """
        int main() {
            START();
            for (Address a, i = 0; i < 2; ++i) { cuMemAlloc_v2(&a, 64); cuMemFree_v2(a); }
        }"""
    assert reaching([compiled(tmp_path, text)]) == ["allocate 64", "wait", "wait"]


def test_blocks_in_use_are_never_shared(reaching):
    text = """
        import random
        chance, held = random.Random(1), {}
        for _ in range(2000):
            if held and chance.random() < 0.5:
                assert free(held.pop(chance.choice(list(held)))[0]) == 0
                continue
            size = chance.randrange(1, 5000)
            start = allocate(size)
            assert all(start + size <= low or high <= start for low, high in held.values())
            held[start] = (start, start + size)
        """
    calls = reaching(text, STAND_IN_MICROSECONDS="0")
    assert 0 < sum(call.startswith("allocate") for call in calls) < 300


def test_a_block_serves_a_request_of_half_its_size_and_no_other(reaching):
    calls = reaching("for size in (1000, 500, 499, 1001):\n    free(allocate(size))")
    assert [call for call in calls if call != "wait"] == [
        f"allocate {n}" for n in (1000, 499, 1001)
    ]


def test_kinds_of_memory_stay_apart(reaching):
    text = """
        for _ in range(2):
            free(allocate(1024))
            free(allocate(1024, "cuMemHostAlloc"), "cuMemFreeHost")
            address, pitch = allocate_pitched(100, 10)
            assert pitch == 512
            free(address)
            free(allocate(1024, "cuMemAllocManaged"))
        """
    managed = ["manage 1024", "free 1024"]
    calls = [call for call in reaching(text) if call != "wait"]
    assert calls == ["allocate 1024", "pin 1024", "allocate 5120", *managed, *managed]


def test_each_context_keeps_and_waits_for_its_own(reaching):
    text = """
        use_card(1)
        block = allocate(1000)
        use_card(0)
        free(block)
        allocate(1000)
        use_card(1)
        assert allocate(1000) == block
        """
    assert reaching(text) == ["allocate 1000", "wait 1", "allocate 1000"]


def test_a_quarter_of_the_card_is_kept_at_most(reaching):
    text = "for block in [allocate(size) for size in (300, 200, 100)]:\n    free(block)"
    calls = reaching(text, STAND_IN_BYTES="1000")
    assert calls[3:] == ["wait", "free 300", "wait", "wait", "free 200"]


@pytest.mark.parametrize(
    "function, word", [("cuMemAlloc", "allocate"), ("cuMemAllocManaged", "manage")]
)
def test_the_kept_blocks_go_when_memory_runs_out(reaching, function, word):
    text = f"free(allocate(200))\nassert allocate(900, '{function}')\nassert not allocate(200)"
    calls = reaching(text, STAND_IN_BYTES="1000")
    assert calls[:5] == ["allocate 200", "wait", "refuse 900", "free 200", f"{word} 900"]


def test_nothing_outlives_a_reset(reaching):
    text = """
        held = allocate(10)
        free(allocate(1000))
        call("cuDevicePrimaryCtxReset", 0)
        assert free(held) != 0
        allocate(1000)
        """
    assert reaching(text)[2:] == ["wait", "free 1000", "reset", "allocate 1000"]


def test_a_block_that_was_exported_is_really_freed(reaching):
    text = """
        block = allocate(1000)
        call("cuIpcGetMemHandle", None, c_uint64(block + 10))
        free(block)
        """
    assert reaching(text) == ["allocate 1000", "export", "free 1000"]


def test_a_second_free_still_fails(reaching):
    text = "block = allocate(8)\nassert free(block) == 0\nassert free(block) == 1"
    assert reaching(text) == ["allocate 8", "wait"]


def test_another_library_still_finds_the_next_symbol(reaching, tmp_path):
    """From the reuse library's place in the order, the next atoi would be the wrapper itself."""
    wrapper = """
        #include <dlfcn.h>
        int atoi(const char* text) {
            int (*next)(const char*) = dlsym((void*)-1, "atoi");
            return next == atoi ? -1 : 1 + next(text);
        }"""
    library = compiled(tmp_path, wrapper, "-shared", "-fPIC", name="libwrapper.so")
    text = 'int main() { START(); if (atoi("1") == 2) LAUNCH(); }'
    assert reaching([compiled(tmp_path, text, library)]) == ["launch"]
