"""slicewise watch from end to end, on the stand-in for the driver and CUPTI."""

import json
import os
import pty
import shutil
import signal
import stat
import subprocess
from pathlib import Path

import pytest

from stand_in import VARIABLES, compiled, script

SLOW = """
    for _ in range(50):
        block = allocate(4000)
        launch()
        free(block)
    """
FIXED = "block = allocate(4000)\nfor _ in range(50):\n    launch()"
IN_C = """
    static inline void make(Address* block)
    {
        if (cuMemAlloc_v2(block, 4000)) exit(1);
    }
    __attribute__((noinline)) void step(void)
    {
        Address block;
        make(&block);
        LAUNCH();
        cuMemFree_v2(block);
    }
    int main() { START(); for (int i = 0; i < 50; ++i) step(); }
    """


@pytest.fixture(autouse=True)
def on_the_stand_in(monkeypatch, tmp_path):
    for name, value in VARIABLES.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)


def watch(*words, **options):
    """The result has the saved watch as .saved, or None."""
    Path("saved.json").unlink(missing_ok=True)
    command = ["slicewise", "watch", "--save", "saved.json", *map(str, words)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=100, **options)
    result.saved = saved() if Path("saved.json").exists() else None
    return result


def saved():
    return json.loads(Path("saved.json").read_text())


def started(*command, before=(), **options):
    """Returns once the program has printed a line."""
    words = ["slicewise", "watch", "--save", "saved.json", *before, "--", *map(str, command)]
    pipe = subprocess.PIPE
    child = subprocess.Popen(words, stdin=pipe, stdout=pipe, stderr=pipe, text=True, **options)
    child.first_line = child.stdout.readline().strip()
    return child


def places_in(result):
    return [
        (each["kind"], each["file"] and Path(each["file"]).name, each["line"], each["function"])
        for each in result.saved["findings"]
    ]


def test_a_script_gets_its_own_line(tmp_path):
    result = watch("--", *script(tmp_path, SLOW, "schleife ä.py"))
    assert places_in(result) == [("repeated-allocation", "schleife ä.py", 3, "<module>")]
    report, (finding,) = result.saved, result.saved["findings"]
    assert (report["slicewise_watch"], report["used_cuda"], report["iterations"]) == (1, True, 50)
    assert (report["exit_status"], report["tried"], report["lost_records"]) == (0, None, 0)
    assert (finding["calls"], finding["bytes"]) == (50, 200_000)
    assert 0.9 * 49 * 0.2 <= finding["saving_ms"]["low"] < finding["saving_ms"]["high"]
    assert finding["saving_ms"]["low"] < report["elapsed_ms"]
    assert "| block = allocate(4000)" in result.stderr and finding["advice"] in result.stderr
    assert result.stdout == ""


def test_a_thread_and_a_callback_from_c_get_their_lines(tmp_path):
    text = """
        import threading
        def step(_):
            free(allocate(8))
        thread = threading.Thread(target=lambda: list(map(step, range(50))))
        thread.start()
        thread.join()
        """
    result = watch("--", *script(tmp_path, text))
    assert places_in(result) == [("repeated-allocation", "loop.py", 4, "step")]
    assert result.saved["findings"][0]["callers"][0]["line"] == 5


def test_a_fixed_loop_has_no_finding(tmp_path):
    result = watch("--fail-on", "any", "--", *script(tmp_path, FIXED))
    assert (result.returncode, result.saved["findings"], result.saved["iterations"]) == (0, [], 50)
    assert "Nothing in its use of CUDA is worth changing" in result.stderr


def test_a_run_of_small_copies_is_timed_by_its_calls(tmp_path):
    text = """
        for _ in range(3):
            launch()
            for _ in range(200):
                download(512)
            download(100_000)
        """
    result = watch("--", *script(tmp_path, text))
    assert result.stdout.count("recorded") == 3 * (8 + 1)
    (finding,) = result.saved["findings"]
    assert (finding["kind"], finding["calls"]) == ("small-copies", 600)
    assert finding["saving_ms"]["low"] > 590 * 0.01 * 0.9


@pytest.mark.parametrize("flags", ["-O0", "-O2", "-O2 -no-pie", "-O3 -funroll-loops -gdwarf-4"])
def test_a_compiled_program_gets_its_line_and_callers(tmp_path, flags):
    result = watch(compiled(tmp_path, IN_C, "-g", *flags.split()))
    assert places_in(result) == [("repeated-allocation", "loop.c", 3, "make")]
    assert [each["line"] for each in result.saved["findings"][0]["callers"]] == [8, 12]
    assert result.saved["iterations"] == 50


@pytest.mark.parametrize("flag, function", [("-g0", "step"), ("-s", "loop")])
def test_without_debug_information_it_says_how_to_get_lines(tmp_path, flag, function):
    result = watch(compiled(tmp_path, IN_C, "-O2", flag))
    assert places_in(result) == [("repeated-allocation", None, None, function)]
    assert "compile with -g" in result.stderr


def test_children_are_watched_and_one_line_is_one_finding(tmp_path):
    compiled(tmp_path, IN_C, "-g")
    result = watch(
        "sh", "-c", "./loop & ./loop; wait; for i in 1 2 3 4; do ./loop; done; sleep 0.1; rm loop"
    )
    assert places_in(result) == [("repeated-allocation", "loop.c", 3, "make")]
    assert (result.saved["findings"][0]["calls"], len(result.saved["processes"])) == (300, 4)


def test_a_forked_child_is_left_alone(tmp_path):
    text = "import os\nif os.fork() == 0:\n    launch()\nelse:\n    assert os.wait()[1] == 0"
    result = watch(*script(tmp_path, text))
    assert (result.returncode, result.saved["calls"]) == (0, 0)


def test_input_output_words_and_status_pass_through():
    words = ["--try", "--", "[a]", "", "–x y", "--help"]
    text = 'cat; printf "<%s>" "$@"; echo oops >&2; exit 7'
    result = watch("--", "sh", "-c", text, "sh", *words, input="given")
    assert result.stdout == "given" + "".join(f"<{word}>" for word in words)
    assert result.stderr.startswith("oops\n") and "did not use CUDA" in result.stderr
    assert (result.returncode, result.saved["exit_status"], result.saved["used_cuda"]) == (
        7,
        7,
        False,
    )


def test_the_program_starts_as_it_would_alone(tmp_path):
    text = """
        import os
        print(sorted(os.listdir("/proc/self/fd")))
        print([line for line in open("/proc/self/status") if line.startswith("SigBlk")])
        """
    command = script(tmp_path, text)
    assert watch(*command).stdout == subprocess.check_output(command, text=True)
    ignored = watch("grep", "SigIgn", "/proc/self/status").stdout.split()[1]
    assert int(ignored, 16) & (1 << signal.SIGPIPE - 1 | 1 << signal.SIGXFSZ - 1) == 0


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGUSR1])
def test_a_signal_reaches_the_program_and_the_report_still_comes(tmp_path, number):
    text = f"""{SLOW}
    import signal
    signal.signal({number}, signal.SIG_DFL)
    print(flush=True)
    signal.pause()
    """
    with started(*script(tmp_path, text)) as child:
        child.send_signal(number)
        assert child.wait(30) == -number
    assert (saved()["exit_status"], saved()["findings"][0]["calls"]) == (128 + number, 50)


def test_ctrl_c_on_a_terminal_comes_once(tmp_path):
    text = """
        import signal, time
        seen = []
        signal.signal(signal.SIGINT, lambda *_: seen.append(1))
        print("ready", flush=True)
        while not seen:
            time.sleep(0.001)
        time.sleep(0.3)
        raise SystemExit(40 + len(seen))
        """
    command = ["slicewise", "watch", *script(tmp_path, text)]
    child, terminal = pty.fork()
    if child == 0:
        os.execvp(command[0], command)
    os.read(terminal, 100)
    os.write(terminal, b"\x03")
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 41
    os.close(terminal)


@pytest.mark.parametrize("end, status", [("os._exit(3)", 3), ("os.kill(os.getpid(), 9)", -9)])
def test_the_report_covers_a_program_that_dies(tmp_path, end, status):
    result = watch(*script(tmp_path, SLOW + f"import os\n    {end}"))
    assert (result.returncode, result.saved["findings"][0]["calls"]) == (status, 50)


MANY_CALLS = """
    int main(int count, char** words) {
        START();
        puts("started");
        fflush(stdout);
        getchar();
        for (int i = atoi(words[1]); i > 0; --i) { LAUNCH(); cuCtxSynchronize(); }
        char line[200];
        for (FILE* status = fopen("/proc/self/status", "r"); fgets(line, 200, status);)
            if (line[2] == 'H') puts(line);
        fflush(stdout);
        getchar();
    }
    """


def test_the_program_runs_on_if_slicewise_dies(tmp_path):
    with started(
        compiled(tmp_path, MANY_CALLS), 300_000, env=os.environ | {"TMPDIR": str(tmp_path)}
    ) as child:
        child.kill()
        child.wait()
        assert "VmHWM" in child.communicate("go", timeout=60)[0]


def test_lost_records_are_counted(tmp_path):
    with started(compiled(tmp_path, MANY_CALLS), 300_000) as child:
        child.send_signal(signal.SIGSTOP)
        print(file=child.stdin, flush=True)
        child.stdout.readline()
        child.send_signal(signal.SIGCONT)
        assert "outran the watcher" in child.communicate()[1]
    assert 0 < saved()["calls"] < 600_000 <= saved()["calls"] + saved()["lost_records"]


def test_memory_stays_flat_over_ten_million_calls(tmp_path):
    def peaks_in_kilobytes(iterations):
        with started(compiled(tmp_path, MANY_CALLS), iterations) as child:
            print(file=child.stdin, flush=True)
            own = int(child.stdout.readline().split()[1])
            status = Path(f"/proc/{child.pid}/status").read_text()
            child.communicate()
        assert saved()["calls"] + saved()["lost_records"] >= 2 * iterations
        return own, int(status.split("VmHWM:")[1].split()[0])

    short, long = peaks_in_kilobytes(500_000), peaks_in_kilobytes(5_000_000)
    assert long[0] < short[0] + 2000
    assert long[1] < short[1] + 70_000  # On a busy machine its ring and its queue fill, with 55 MB.


def test_the_channel_is_private_and_goes_at_the_end():
    with started("sh", "-c", "echo $SLICEWISE_WATCH_CHANNEL; cat") as child:
        folder = Path(child.first_line).parent
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700
        child.communicate()
    assert not folder.exists()


def test_a_saved_watch_holds_no_variables(tmp_path, monkeypatch):
    monkeypatch.setenv("PASSWORD", "hunter2")
    result = watch("env", "-u", "X", "TOKEN=hunter2", *script(tmp_path, SLOW), "rate=3")
    assert result.saved["used_cuda"] and result.saved["command"][-1] == "rate=3"
    assert "hunter2" not in Path("saved.json").read_text()
    for words in (
        ["env", "--chdir", ".", "TOKEN=hunter2", "true"],
        ["env", "-S", "TOKEN=hunter2 true"],
        ["sh", "-c", "cd .; A='b hunter2' TOKEN=hunter2 true"],
    ):
        command = " ".join(watch(*words).saved["command"])
        assert "hunter2" not in command and command.endswith(" true")


@pytest.mark.parametrize(
    "variable, value, message",
    [
        ("SLICEWISE_CUPTI", "/nowhere/libcupti.so", "CUPTI is missing"),
        ("STAND_IN_HOLDER", "Nsight", "CUPTI is taken by"),
        ("CUDA_INJECTION64_PATH", "/nowhere/other.so", "CUPTI is taken by"),
    ],
)
def test_without_cupti_the_program_runs_and_the_message_says_why(
    tmp_path, monkeypatch, variable, value, message
):
    monkeypatch.setenv(variable, value)
    command = script(tmp_path, SLOW + "print('done')")
    result = watch(*command)
    assert (result.returncode, result.stdout, result.saved["used_cuda"]) == (0, "done\n", False)
    assert message in result.stderr and message in result.saved["verdict"]
    assert watch("--fail-on", "leak", *command).returncode == 1


def test_an_observer_that_cannot_be_loaded_is_named(tmp_path, monkeypatch):
    shutil.copy(shutil.which("slicewise"), tmp_path)
    (tmp_path / "libslicewise_observer.so").write_text("cut short")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    result = watch(*script(tmp_path, SLOW + "print('done')"))
    assert (result.returncode, result.stdout) == (0, "done\n")
    assert "libslicewise_observer.so" in result.saved["verdict"]


@pytest.mark.parametrize(
    "kinds, status",
    [
        ("any", 1),
        ("ANY", 1),
        ("leak", 5),
        ("leak, Repeated_Allocation", 1),
        ("leak;round-trip", 5),
        ("lake", 2),
        ("", 2),
    ],
)
def test_fail_on(tmp_path, kinds, status):
    assert watch("--fail-on", kinds, "--", *script(tmp_path, SLOW + "exit(5)")).returncode == status


def test_a_program_that_cannot_start(tmp_path):
    compiled(tmp_path, IN_C)
    result = watch("--", "loop")
    assert (result.returncode, result.saved) == (1, None)
    assert "write ./loop" in result.stderr
    assert watch().returncode == watch("--").returncode == 2


def test_only_an_earlier_watch_is_replaced():
    def save(*words):
        return subprocess.run(
            ["slicewise", "watch", "--save", "a.json", *words, "touch", "ran"]
        ).returncode

    Path("a.json").write_text('{"mine": 1}')
    assert (save(), Path("ran").exists()) == (1, False)
    assert (save("--force"), save()) == (0, 0)


def test_only_try_runs_the_program_again_and_it_says_so_first(tmp_path):
    text = f"""{SLOW}
    import sys
    print(repr(sys.stdin.read()), file=open("runs", "a"))
    print("out")
    sys.stderr.write("err")
    """
    command = script(tmp_path, text)
    watch(*command, input="")
    assert Path("runs").read_text() == "''\n"
    Path("runs").unlink()
    result = watch("--try", *command, input="given")
    assert Path("runs").read_text().split() == ["'given'"] + ["''"] * 12
    assert result.stdout == "out\n" and result.stderr.count("err") == 1
    assert result.stderr.index("12 more times") < result.stderr.index("err")
    tried = result.saved["tried"]
    assert (tried["same_output"], tried["blocks_reused"]) == (True, 49)
    assert tried["as_is_ms"]["high"] >= tried["as_is_ms"]["median"] >= tried["as_is_ms"]["low"] > 10


@pytest.mark.parametrize(
    "printed, message",
    [("block", "NOT the same"), ("__import__('os').getpid()", "differs from run to run")],
)
def test_try_notices_another_output(tmp_path, printed, message):
    result = watch("--try", *script(tmp_path, SLOW + f"print({printed})"))
    assert result.saved["tried"]["same_output"] is False and message in result.stderr


def test_try_says_if_the_program_needs_its_input(tmp_path):
    result = watch("--try", *script(tmp_path, SLOW + "input()"), input="\n")
    assert (result.returncode, result.saved["tried"]) == (0, None)
    assert "ended with status 1 and not 0" in result.stderr


def test_a_signal_to_the_whole_group_comes_once(tmp_path):
    text = """
        import signal
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
        print(flush=True)
        signal.sigwait([signal.SIGTERM])
        exit(42 if signal.sigtimedwait([signal.SIGTERM], 0.5) else 41)
        """
    with started(*script(tmp_path, text), start_new_session=True) as child:
        os.killpg(child.pid, signal.SIGTERM)
        assert child.wait(30) == 41


def test_a_signal_closes_the_window_and_the_report_still_comes(tmp_path):
    text = SLOW + "print(flush=True)\n    input()"
    with started(*script(tmp_path, text), before=["--window"]) as child:
        child.terminate()
        assert child.wait(30) == -signal.SIGTERM
    assert saved()["findings"][0]["calls"] == 50


def test_a_limit_on_file_sizes_does_no_harm(tmp_path):
    compiled(tmp_path, IN_C)
    limit = "ulimit -f 1000; exec"
    for line, message in (
        (f"{limit} slicewise watch ./loop", "ulimit -f"),
        (f"slicewise watch sh -c '{limit} ./loop'", "nothing to watch"),
    ):
        result = subprocess.run(line, shell=True, capture_output=True, text=True)
        assert result.returncode == 0 and message in result.stderr


def test_a_helper_names_all_its_callers(tmp_path):
    text = """
        def scratch():
            free(allocate(8))
        for _ in range(50):
            scratch()
            scratch()
        """
    (finding,) = watch(*script(tmp_path, text)).saved["findings"]
    assert {each["line"] for each in finding["callers"] + finding["other_callers"]} == {5, 6}


def test_a_library_of_the_users_own_gets_its_line_under_any_name(tmp_path):
    folder = tmp_path / "c++"
    folder.mkdir()
    library = compiled(folder, IN_C, "-g", "-shared", "-fPIC", "-Dstep=each", name="liboctree.so")
    result = watch(*script(tmp_path, f"ctypes.CDLL('{library}').main()"))
    assert places_in(result) == [("repeated-allocation", "liboctree.so.c", 3, "make")]
    assert Path(result.saved["findings"][0]["callers"][-1]["file"]).name == "loop.py"


def test_a_script_without_a_first_line_runs():
    Path("job").write_text('echo "$1"')
    Path("job").chmod(0o755)
    assert watch("./job", "a b").stdout == "a b\n"


@pytest.mark.skipif(not shutil.which("mkoctfile"), reason="It needs Octave.")
def test_a_mex_file_in_octave_gets_its_line(tmp_path):
    text = """
        #include <mex.h>
        void mexFunction(int results, mxArray* out[], int count, const mxArray* in[])
        {
            Address block;
            START();
            cuMemAlloc_v2(&block, 4000);
            LAUNCH();
            cuMemFree_v2(block);
        }"""
    headers = subprocess.check_output(["mkoctfile", "-p", "INCFLAGS"], text=True).split()
    compiled(tmp_path, text, "-g", "-shared", "-fPIC", *headers, name="blend.mex")
    result = watch("octave-cli", "--norc", "--eval", "for k = 1:50, blend(); end; clear blend")
    assert places_in(result) == [("repeated-allocation", "blend.mex.c", 6, "mexFunction")]
    assert (result.saved["iterations"], result.saved["findings"][0]["callers"]) == (50, [])
