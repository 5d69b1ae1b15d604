"""What compare saves, prints again, and says in a page."""

import json
import shlex
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest

from program import call, pixels, succeed

OLD = Path(__file__).parents[2] / "fixtures/comparison_v1.json"
NAME = "<script>'a\"&amp;$(b).npy"
STENCIL = "(I(0,0) <1) + (I(0,1)> 2)"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("race")
    np.save(folder / NAME, pixels(4, 10, 20))
    race = [folder / NAME, "--stencil", STENCIL, "--backend", "cpu", "--seconds", "2,5"]
    printed = succeed("compare", *race, "--save", folder / "saved.json").stdout
    return folder / "saved.json", printed


def test_a_saved_comparison_prints_as_it_did(saved):
    path, printed = saved
    assert succeed("compare", path).stdout == printed
    again, file = (
        json.loads(succeed("compare", path, "--json").stdout),
        json.loads(path.read_text()),
    )
    assert again["stack"] == {
        "width": 20,
        "height": 10,
        "planes": 4,
        "samples": 1,
        "dtype": "uint16",
    }
    for key in ("verdict", "winner", "winner_once"):
        assert again[key] == file[key]
    for lane in again["strategies"]:
        assert lane["setup_ms"] < lane["once_ms"]["median"]
        assert lane["once_ms"]["low"] <= lane["once_ms"]["median"] <= lane["once_ms"]["high"]


def test_one_of_the_first_release_is_judged_again():
    verdict = json.loads(succeed("compare", OLD, "--json").stdout)["verdict"]
    assert verdict != json.loads(OLD.read_text())["verdict"]
    assert "once through" in verdict


@pytest.mark.parametrize("option", [["--scale", 2], ["--strategies", "all"], ["--seconds", 1]])
def test_a_saved_comparison_is_not_measured_again(option):
    result = call("compare", OLD, *option)
    assert result.returncode == 2
    assert option[0] in result.stderr


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.texts = [], set(), {}
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, text):
        tag = self.tags[-1] if self.tags else ""
        self.texts[tag] = self.texts.get(tag, "") + text


def test_the_page_stands_alone_and_keeps_text_as_text(saved):
    path, report = saved[0], saved[0].with_name("Report.HTML")
    for _ in range(2):
        succeed("compare", path, "--save", report)
    page, file = Page(report.read_text()), json.loads(path.read_text())
    assert "script" not in page.tags
    assert not page.attributes & {"src", "href"}
    assert {"svg", "rect", "table"} <= set(page.tags)
    assert page.texts["h1"].strip() == file["verdict_parts"]["headline"]
    for text in (NAME, STENCIL, file["device"]):
        assert text in page.texts["td"]

    repeated = subprocess.run(
        [*shlex.split(page.texts["pre"]), "--json"], capture_output=True, check=True
    )
    for key in ("input", "recipe", "slices"):
        assert json.loads(repeated.stdout)[key] == file[key]


def test_a_page_replaces_no_other_page(tmp_path):
    (tmp_path / "index.html").write_text("<html></html>")
    assert "--force" in call("compare", OLD, "--save", tmp_path / "index.html").stderr


def test_a_short_budget_takes_fewer_slices_and_says_so():
    race = ["sample:noise:64x64x2000:uint8", "--scale", 8, "--backend", "cpu", "--seconds", 0.5]
    result = json.loads(succeed("compare", *race, "--json").stdout)
    assert result["slices"] < result["slices_in_stack"] == 2000
    assert f"--slices 0:{result['slices']}" in result["command"].replace(" :", " 0:")


@pytest.mark.parametrize("seconds", ["0", "-1", "soon", "inf"])
def test_a_budget_must_be_a_time(seconds):
    assert call("compare", f"--seconds={seconds}").returncode == 2


def test_a_workspace_is_called_one():
    assert "is a workspace" in call("compare", OLD.with_name("workspace_v1.json")).stderr
