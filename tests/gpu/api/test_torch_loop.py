"""The Python example's wrapper, on NumPy arrays, which need no GPU.

python3 test_torch_loop.py PATH/TO/libslicewise.so
"""

import sys
import unittest
from pathlib import Path

import numpy

sys.path.insert(0, str(Path(__file__).parents[3] / "docs" / "examples"))
from torch_loop import Pipeline

LIBRARY = sys.argv.pop(1)


class TestWrapper(unittest.TestCase):
    def test_views_are_passed_in_place(self) -> None:
        stack = numpy.random.default_rng(1).integers(0, 999, (6, 9, 20), numpy.uint16)[::2, 1:, 3:9]
        canvas = numpy.full((10, 10), -1.0)
        pipeline = Pipeline(LIBRARY, "--reduce sum --backend cpu")
        pipeline.accumulate(stack)
        pipeline.accumulate(stack[0].copy())
        pipeline.finish_into(canvas[2:, 4:])
        expected = numpy.full((10, 10), -1.0)
        expected[2:, 4:] = stack.sum(0) + stack[0]
        numpy.testing.assert_array_equal(canvas, expected)

    def test_errors_become_exceptions(self) -> None:
        with self.assertRaisesRegex(RuntimeError, "--scale needs a number"):
            Pipeline(LIBRARY, "--scale x")
        pipeline = Pipeline(LIBRARY, "--reduce sum --backend cpu")
        with self.assertRaisesRegex(ValueError, "no gaps"):
            pipeline.accumulate(numpy.zeros((3, 4)).T)
        with self.assertRaisesRegex(ValueError, "broadcasting"):
            pipeline.accumulate(numpy.broadcast_to(numpy.zeros(4), (3, 4)))


if __name__ == "__main__":
    unittest.main()
