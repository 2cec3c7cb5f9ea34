"""What `verify` must notice, and what it must let pass."""

import itertools
import json
import shutil
from fnmatch import fnmatchcase

import numpy as np
import pytest
import yaml
from scipy import stats

from tests.wpbook.replay import replay
from wpbook import claims, published, sources, verify
from wpcore.companion import intervals, summary, text

LAW = 1 / np.geomspace(1, 1e4, 21)


def records(seed, shown=(), measurements=()):
    series = {key: {"y": summary.of(x)} for key, x in dict(shown).items()}
    record = {"parameters": {"seed": seed}, "shown": series, "measurements": dict(measurements)}
    return json.loads(json.dumps({"tiny": record | {"checks": {}}}, allow_nan=False))


@pytest.fixture
def status(project):
    """What `verify` says of one series, against another that was published at seed 0."""

    def status(new, old, seed=1):
        published.replace(records(0, {"figure a": old}))
        (row,) = verify.compare_shown(records(seed, {"figure a": new}))
        return row["status"]

    return status


def curve(seed, runs=60, scatter=1.0):
    """Runs as noisy as AWP's at N = 1e4, of which half the noise lasts along the curve."""
    rng = np.random.default_rng(seed)
    noise = rng.normal(0, 0.005, (runs, 1)) + rng.normal(0, 0.008, (runs, LAW.size))
    return LAW * (1 + scatter * noise)


def test_a_computed_series_is_compared_tightly(status):
    assert status(LAW * (1 + 1e-6), LAW) == status([3e-13, 1e-15], [1e-14, 2e-13]) == "ok"
    for wrong in LAW * 1.001, LAW[::-1], LAW[:-1], np.where(LAW == 1, 1.01, LAW):
        assert status(wrong, LAW) == "out of tolerance"
    assert status(np.where(LAW == 1, np.nan, LAW), LAW) == "not a number"
    assert status(text.number(2.001, ".1f"), text.number(2.0, ".1f")) == "out of tolerance"


@pytest.mark.parametrize("seed", range(1, 6))
def test_a_simulated_curve_is_pooled(seed, status):
    old, new = intervals.mean(curve(0)), curve(seed)
    assert status(intervals.mean(new), old) == "ok"
    for wrong in new * 1.01, new * 0.99, curve(seed, scatter=2), curve(seed, scatter=0.5):
        assert status(intervals.mean(wrong), old) == "out of tolerance"
    new[3, 4] = np.nan
    assert status(intervals.mean(new), old) == "not a number"


def test_a_repeat_may_move_by_rounding_only(status):
    runs = curve(0)
    old = intervals.mean(runs)
    assert status(intervals.mean(runs * (1 + 1e-6)), old, seed=0) == "ok"
    for new in runs * 1.0005, runs[:-1], curve(1), curve(0, scatter=1.01):
        assert status(intervals.mean(new), old, seed=0) == "moved"
        assert status(intervals.mean(new), old, seed=1) == "ok"


def test_a_gap_that_is_nearly_zero_may_lose_its_digits(status):
    gaps = np.array([-1.0, 1.0, -2.0, 2.0])
    assert status(intervals.mean(gaps + 2e-8), intervals.mean(gaps + 1e-8), seed=0) == "ok"


def test_a_declared_series_is_held_only_to_its_range(status, project):
    old, new = (intervals.mean(curve(seed)) for seed in (0, 1))
    project.write("book/sensitive.yml", "- {why: It is chaotic., series: [tiny/figure b*]}")
    assert status(new, old, seed=0) == "moved"
    project.edit("book/sensitive.yml", "figure b", "figure a")
    assert status(new, old, seed=0) == "ok"
    assert status(intervals.mean(1.01 * curve(1)), old, seed=0) == "out of tolerance"


def measured(x, half=0.0):
    return {"": {"value": x, "error": half / 3, "least": x - half, "most": x + half}}


ROW = "{source: Ours, place: a, claim: b, measure: c, passes: [0, 2], evidence: index}"


def test_a_claim_may_move_only_if_it_is_declared_or_a_library_differs(project):
    project.write("book/claims.yml", f"small: {ROW}")
    published.replace(records(0, measurements={"small": measured(1.0, 0.3)}))
    new = records(0, measurements={"small": measured(1.1, 0.3)})
    assert verify.compare_claims(new)[0]["status"] == "moved"
    project.write("book/sensitive.yml", "- {why: It is chaotic., series: [tiny/claim small]}")
    assert verify.compare_claims(new)[0]["status"] == "ok"

    project.write("book/sensitive.yml", "[]")
    project.edit("book/published.json", f'"numpy": "{np.__version__}"', '"numpy": "1.0"')
    rows = verify.compare_claims(new)
    assert rows[0]["status"] == "ok"
    assert verify.not_repeated(new) == {"tiny": "the published values need numpy 1.0"}


def test_every_declaration_has_its_reason_and_names_something_published():
    stored = published.load()
    keys = [*stored["shown"], *(f"{x['notebook']}/claim {k}" for k, x in stored["claims"].items())]
    for group in yaml.safe_load((sources.BOOK / "sensitive.yml").read_bytes()):
        assert group["why"]
        assert not [x for x in group["series"] if not any(fnmatchcase(key, x) for key in keys)]


SAMPLES = {
    "curve": lambda rng: intervals.mean(curve(rng, runs=10)),
    "skewed curve": lambda rng: intervals.mean(rng.lognormal(0, 0.7, (16, 12))),
    "coarse median": lambda rng: intervals.median(100 * np.ceil(rng.normal(3, 0.3, 200))),
    "median at the edge": lambda rng: intervals.median(np.where(rng.random(200) < 0.5, np.inf, 7)),
    "rare share": lambda rng: intervals.share(rng.random(400) < 0.003),
    "spread": lambda rng: intervals.spread(rng.normal(size=12)),
    "largest gap": lambda rng: intervals.largest_gap([(curve(rng, runs=10), LAW)]),
}


@pytest.mark.parametrize("kind", SAMPLES)
def test_independent_repeats_agree(kind, project):
    rng = np.random.default_rng(0)
    repeats = records(0, {str(i): SAMPLES[kind](rng) for i in range(60)})["tiny"]["shown"]
    pairs = list(itertools.combinations(repeats.values(), 2))
    old, new = records(0), records(1)
    for side, record in enumerate([old["tiny"], new["tiny"]]):
        record["shown"] = {str(i): pair[side] for i, pair in enumerate(pairs)}
    published.replace(old)
    assert [row["status"] for row in verify.compare_shown(new)] == ["ok"] * len(pairs)


def test_the_ranges_of_two_means_part_where_students_test_says():
    x = np.random.default_rng(0).normal(size=10)
    least, most = intervals.mean(x).range
    assert stats.ttest_ind(x, x + most - least).pvalue == pytest.approx(7.4e-7, rel=0.01)


def test_a_shift_of_one_percent_fails_the_test_of_agreement():
    low, high = claims.load()["fig2"].passes
    for seed in range(20):
        right, wrong = (intervals.largest_shift([(curve(seed), x)]) for x in (LAW, 1.01 * LAW))
        assert low <= right.value <= high < wrong.value


def test_a_nan_is_never_passed_over():
    broken = np.full((10, LAW.size), np.nan)
    for pairs in itertools.permutations([(curve(0), LAW), (broken, LAW)]):
        assert np.isnan(
            [intervals.largest_gap(pairs).value, intervals.largest_shift(pairs).value]
        ).all()


def test_a_missing_series_or_an_empty_notebook_is_named():
    rows = verify.compare_shown(
        {"explorer": {"parameters": {}, "shown": {}, "checks": {"It adds up.": False}}}
    )
    found = {row["status"]: row["what"] for row in rows}
    assert found.keys() == {"not computed", "false", "nothing to compare"}
    assert any(row["what"].startswith("explorer/figure explorer") for row in rows)


def test_the_readings_make_the_verdict():
    def verdicts(**changes):
        row = {"source": "Miyoshi", "passes": (0, 1)} | changes
        claim = claims.Claim(place="", claim="", measure="", evidence="", **row)
        return [claim.verdict(values) for values in ([0, 1], [0.5, 2], [2, np.nan])]

    assert verdicts() == ["reproduced", "depends on the reading", "not reproduced"]
    assert verdicts(misprint=True) == [
        "reproduced",
        "misprint in the transcription",
        "not reproduced",
    ]
    assert verdicts(source="Ours") == ["holds", "holds in part", "does not hold"]


def test_every_claim_is_published_with_its_criterions_verdict():
    rows, stored = claims.load(), published.load()["claims"]
    assert rows.keys() == stored.keys()
    for key, row in stored.items():
        readings = row.get("readings", {"": row}).values()
        assert rows[key].verdict([float(x["value"]) for x in readings]) == row["verdict"]
        assert rows[key].source != "Ours" or row["verdict"] == "holds"


def test_format_1_opens_and_is_kept_through_an_update(project):
    project.write("book/claims.yml", f"small: {ROW}")
    row = {"notebook": "tiny", "value": 1.0, "error": 0.002, "verdict": "reproduced"}
    old = {"format": 1, "parameters": {"tiny": {"seed": 0}}}
    old["claims"] = {"small": row, "gone": row, "mine": row | {"notebook": "mine"}}
    project.write("book/published.json", json.dumps(old))
    for value, status in (1.005, "ok"), (1.007, "out of tolerance"):
        rows = verify.compare_claims(records(0, measurements={"small": measured(value)}))
        assert [row["status"] for row in rows] == [status, "not computed"]

    published.replace({"other": {"parameters": {}, "measurements": {}, "shown": {}}})
    now = json.loads(published.PATH.read_text())
    assert now["format"] == 3 and now["parameters"]["tiny"] == {"seed": 0}
    assert now["claims"]["mine"].items() >= old["claims"]["mine"].items()


def test_format_2_opens_and_holds_to_ranges_until_its_notebook_is_updated(project):
    first, second = (records(0, {"figure a": intervals.mean(curve(seed))}) for seed in (0, 1))
    old = {"parameters": {"tiny": {"seed": 0}}, "shown": published.shown_by(first)}
    old["claims"] = {"mine": {"notebook": "mine", "verdict": "holds", **measured(1.0)[""]}}
    project.write("book/published.json", json.dumps({"format": 2} | old))
    assert published.load() == old | {"format": 3, "versions": {}}

    published.replace({"other": {"parameters": {}, "measurements": {}, "shown": {}}})
    assert all(published.load()[name].items() >= old[name].items() for name in old)
    assert verify.compare_shown(second)[0]["status"] == "ok"
    published.replace(first)
    assert verify.compare_shown(second)[0]["status"] == "moved"


def test_a_newer_format_is_refused(project):
    project.write("book/published.json", '{"format": 4}')
    assert "has format 4" in project("verify", status=2)[1]


def flowing(text):
    return " ".join(text.split())


def test_the_command_publishes_and_then_fails_on_a_formula_that_has_moved(project, monkeypatch):
    def record(name, parameters):
        length = factor * parameters["eta"]
        shown = {"quote length": {"value": summary.of(length)}}
        return {"shown": shown, "measurements": {"small": measured(length / 80, 0.3)}}

    replay(monkeypatch, record)
    project.write("book/claims.yml", f"small: {ROW}")
    factor = 80
    assert "never saw the papers' original figures" in project("verify", "--update")[0]
    factor = 80.1
    report = json.loads(project("verify", "tiny", "--json", status=1)[0])
    assert [x["status"] for x in report["claims"] + report["shown"]] == [
        "moved",
        "out of tolerance",
    ]
    assert not report["ok"] and not report["ranges_only"] and "never saw" in report["note"]

    project.edit("notebooks/tiny.ipynb", "eta = 1.0", "eta = 3.0")
    out = flowing(project("verify", "--update")[0])
    assert (
        "`length`, differs from the book by more than is allowed: the value is 240.3, where the "
        "book has 80." in out
    )
    assert "the published values are not for eta = 3.0" in out
    assert "“b” (The book, a) has changed its verdict from “holds” to “does not hold”." in out
    assert project("verify")[0].startswith("Passed")


def test_update_refuses_what_is_broken_and_an_installed_copy(project, monkeypatch):
    before = published.PATH.read_bytes()
    shown = {"quote length": {"value": [80]}}
    replay(monkeypatch, lambda *_: {"shown": shown, "checks": {"Eta is large.": False}})
    out, err = project("verify", "--update", status=2)
    assert "In the notebook `tiny`, the independent check “Eta is large” is false." in out
    assert "nothing was published" in err
    monkeypatch.setattr(sources, "IN_CHECKOUT", False)
    assert "only in a checkout" in project("verify", "--update", status=2)[1]
    assert published.PATH.read_bytes() == before


@pytest.mark.slow
def test_a_wrong_formula_of_the_real_book_fails_verify(tmp_path, start):
    for name in "wpcore", "wpbook", "book", "notebooks":
        shutil.copytree(sources.ROOT / name, tmp_path / name)
    for name in "_toc.yml", "CITATION.cff":
        shutil.copy(sources.ROOT / name, tmp_path)
    (printed,) = tmp_path.glob("wpcore/*/printed.py")
    text = printed.read_text(encoding="utf-8")
    printed.write_text(text.replace("** 1.5 + R * fu", "** 1.5 - R * fu"), encoding="utf-8")
    process = start("verify", "closed_forms", "--json", cwd=tmp_path)
    report = json.loads(process.communicate(timeout=600)[0])
    wrong = {row["claim"]: row["status"] for row in report["claims"] if row["status"] != "ok"}
    assert wrong == {"eq13": "verdict changed"} and process.returncode == 1
    assert "false" in {row["status"] for row in report["shown"]}


@pytest.mark.parametrize("name", ["slip in our text", "slip in the transcription"])
def test_a_stored_verdict_under_an_earlier_name_is_the_same_verdict(name, project):
    stored = {"format": 3, "claims": {"eq": {"verdict": name}}}
    project.write("book/published.json", json.dumps(stored))
    assert published.load()["claims"]["eq"]["verdict"] == "misprint in the transcription"
