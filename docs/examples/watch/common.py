"""Each twin prints its result on standard output, and its time on standard error."""

import sys
import time


class Run:
    """One run of a twin. Its first argument, if any, is the number of iterations."""

    def __init__(self, usual: int) -> None:
        self.iterations = int(sys.argv[1]) if len(sys.argv) > 1 else usual
        self.start = time.perf_counter()

    def finish(self, result: float) -> None:
        print(f"time: {1000 * (time.perf_counter() - self.start):.3f} ms", file=sys.stderr)
        print(f"result: {result:.5g}")
