import csv
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import hypergraph_ssl as hs
from hypergraph_ssl.cli import main

PAPERS = [
    ["id", "Authors", "Title", "Source", "Topic"],
    ["007", "Smith, J.; Lee, K.", " cell gene ", "-5", "Biology"],
    ["NA", "LEE,  K.", "=1+1", "1.50", ""],
    ["7", "Wu, X.; Kim, H.", "quantum spin", "", "Physics"],
    ["8", "Kim, H.", "two\nlines", "null", ""],
    ["9", "[No author name available]", "cell", "", " biology "],
    ["10", "[No author name available]", "quantum spin", "", ""],
]
FILMS = [["id", "Authors", "Film", "Source", "Topic"], *PAPERS[1:]]  # without titles, no papers
LINKED = "papers.csv", "--link", "authors"
LABELLED = *LINKED, "--label", "topic"
PREDICTED = ["Biology", "Biology", "Physics", "Physics", "Biology", ""]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(PAPERS, "papers.csv")
    save(FILMS, "films.csv")
    save([[1, 2, 3], [2, 3], [3, 4], [4, 5, 6], [5, 6], [8, 9]], "edges.txt")
    save([["node", "label"], [1, "a"], [6, "b"]], "known.csv")
    return tmp_path


def save(rows, path, encoding="utf-8", **dialect):
    with open(path, "w", newline="", encoding=encoding) as file:
        csv.writer(file, **dialect).writerows(rows)


def load(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def column(path, name):
    head, *rows = load(path)
    return [row[head.index(name)] for row in rows]


def run(*arguments, code=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def facts(*arguments):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(run(*arguments, "--json").stdout, parse_constant=refuse)


def test_a_table_comes_back_as_it_was_with_three_more_columns():
    result = run("label", *LABELLED, "--output", "out.csv")
    rows = load("out.csv")
    assert [row[:5] for row in rows] == [
        ["'=1+1" if cell == "=1+1" else cell for cell in row] for row in PAPERS
    ]
    assert rows[0][5:] == ["predicted_label", "confidence", "label_source"]
    assert [row[5] for row in rows[1:]] == PREDICTED
    assert [row[7] for row in rows[1:]] == ["given", "predicted"] * 2 + ["given", "unreachable"]
    assert rows[1][6] == "1" and rows[6][6] == ""
    for fact in "6 rows", "'Authors', split at ';': 4 values, 2", "left blank: 1", "Estimated":
        assert fact in result.stdout
    assert "Labelling" in result.stderr


def test_text_reaches_rows_without_links():
    for link in ("--link", "Authors"), ():
        run("label", "papers.csv", *link, "--text", "Title", "--label", "Topic", "-o", "out.csv")
        assert column("out.csv", "predicted_label")[5] == "Physics"


def test_a_messy_file_gives_the_clean_result():
    run("label", *LABELLED, "-o", "clean.csv")
    messy = [["My export"], [], *PAPERS[:3], [], *PAPERS[3:]]
    save(messy, "papers.csv", "utf-8-sig", delimiter=";")
    run("label", *LABELLED, "-o", "out.csv")
    assert load("out.csv") == load("clean.csv")


@pytest.mark.parametrize("suffix", ["xlsx", "parquet"])
def test_typed_tables_keep_their_types(suffix):
    pytest.importorskip("openpyxl" if suffix == "xlsx" else "pyarrow")
    table = pd.DataFrame(PAPERS[1:], columns=PAPERS[0]).assign(Year=range(2000, 2006))
    hs.write_table(table, f"in.{suffix}")
    run("label", f"in.{suffix}", *LABELLED[1:], "-o", f"out.{suffix}")
    result = hs.read_table(f"out.{suffix}", typed=True)
    assert result["Year"].tolist() == list(range(2000, 2006))
    assert result["Title"][1] == "=1+1" and result["id"][0] == "007"
    assert result["predicted_label"].tolist()[:5] == PREDICTED[:5]


def test_an_edge_list():
    run("label", "edges.txt", "--labels", "known.csv", "--output", "out.csv")
    assert load("out.csv")[0] == ["node", "label", "confidence", "source"]
    assert column("out.csv", "node") == list("12345689")
    assert column("out.csv", "label") == [*"aaabbb", "", ""]


def test_lines_skipped_in_a_label_file_are_reported():
    save([["Mine"], ["node", "label"], [1, "a"]], "known.csv")
    notes = facts("info", "edges.txt", "--labels", "known.csv")["notes"]
    assert notes == ["known.csv: Lines skipped above the header: 1."]


def test_without_an_output_the_table_is_piped():
    result = run("label", "edges.txt", "--labels", "known.csv")
    assert result.stdout.startswith("node,label,confidence,source\n1,a,1,given\n")
    assert "Predicted: 4" in result.stderr
    assert run("label", "edges.txt", "--labels", "known.csv", "-q").stderr == ""
    found = facts("label", "edges.txt", "--labels", "known.csv")
    assert (found["given"], found["predicted"], found["unreachable"]) == (2, 4, 2)
    assert found["rows"][-1] == {
        "node": 9,
        "label": None,
        "confidence": None,
        "source": "unreachable",
    }


def test_labelling_authors():
    save([["node", "label"], ["smith, j.", "a"], ["Wu, X.", "b"]], "known.csv")
    run("label", *LINKED, "--rows", "hyperedges", "--labels", "known.csv", "-o", "out.csv")
    assert dict(row[:2] for row in load("out.csv")[1:]) == {
        "Smith, J.": "a",
        "Lee, K.": "a",
        "Wu, X.": "b",
        "Kim, H.": "b",
    }


def test_a_label_file_for_a_table_matches_its_id_column():
    save([["id", "label"], ["007", "a"], ["7", "b"]], "known.csv")
    run("label", *LINKED, "--labels", "known.csv", "-o", "out.csv")
    assert column("out.csv", "predicted_label") == [*"aabb", "", ""]


@pytest.mark.parametrize(("weight", "expected"), [("9", "x"), ("0.1", "y")])
def test_categories_and_their_weights(weight, expected):
    save([["A", "B", "class"], [1, 1, "x"], [2, 2, "y"], [1, 2, ""]], "zoo.csv")
    options = "--link", "*", "--label", "class", "--weight", "a", weight, "--method", "clique"
    assert facts("label", "zoo.csv", *options)["rows"][2]["predicted_label"] == expected


def test_na_for_no_label_is_not_guessed():
    save([[*row[:4], row[4] or "NA"] for row in PAPERS], "papers.csv")
    assert "--missing 'NA'" in run("label", *LABELLED, code=1).stderr
    run("label", *LABELLED, "--missing", "NA", "-o", "out.csv")
    assert column("out.csv", "predicted_label") == PREDICTED


@pytest.mark.parametrize(
    "text", ["1\t2\n1\t3\n7\t8\n", "# pairs\n1 2\n1 3\n7 8\n", "Citing,Cited\n2,1\n3,1\n8,7\n"]
)
def test_citation_pairs(folder, text):
    (folder / "a.cites").write_text(text)
    save([[2, "a"], [7, "b"]], "known.csv")
    rows = facts("label", "a.cites", "--labels", "known.csv")["rows"]
    assert {row["node"]: row["label"] for row in rows} == {1: "a", 2: "a", 3: "a", 7: "b", 8: "b"}
    run("convert", "a.cites", "out.json", "--citations", "coupling")
    assert hs.read("out.json").members(1).tolist() == [1, 2, 3]


@pytest.mark.parametrize("form", ["npy", "spaces", "header", "columns"])
def test_points(form):
    points = np.random.default_rng(0).normal(size=(40, 2)) + np.repeat([0, 30], 20)[:, None]
    save([[0, "a"], [39, "b"]], "known.csv")
    np.save("p.npy", points), np.savetxt("p.txt", points), save([["x", "y"], *points], "p.csv")
    source = {
        "npy": ["p.npy"],
        "spaces": ["p.txt", "--format", "points"],
        "header": ["p.csv", "--format", "points"],
        "columns": ["p.csv", "--feature", "X", "--feature", "y"],
    }[form]
    run("label", *source, "--labels", "known.csv", "-o", "out.csv")
    assert [row[-3] for row in load("out.csv")[1:]] == ["a"] * 20 + ["b"] * 20
    assert facts("info", *source)["dimensions"] == 2


def test_cluster():
    save([[1, 2, 3], [1, 2], [2, 3], [3, 4], [4, 5, 6], [4, 5], [5, 6]], "edges.txt")
    run("cluster", "edges.txt", "-k", 2, "-o", "out.csv")
    assert "".join(column("out.csv", "cluster")) in ("000111", "111000")


def test_info_and_convert():
    summary = facts("info", "edges.txt", "--labels", "known.csv")["summary"]
    assert (summary["nodes"], summary["hyperedges"], summary["components"]) == (8, 6, 2)
    assert "components: 2" in run("info", "edges.txt").stdout
    run("convert", *LINKED, "out.hif.json", "--id", "id")
    assert hs.read("out.hif.json") == hs.from_table("papers.csv", "Authors", id="id")
    assert facts("label", "out.hif.json", "--label", "Topic")["predicted"] == 2
    assert "--lossy" in run("convert", "out.hif.json", "out.txt", code=1).stderr


def test_info_shows_how_each_column_of_a_table_would_link():
    links = facts("info", "films.csv")["links"]
    assert [link["column"] for link in links] == FILMS[0]
    assert facts("info", "papers.csv", "--link", "*")["links"][1] == links[1]
    assert links[1] == {"column": "Authors", "values": 4, "shared": 2, "split": "';'"}


def test_evaluate():
    save([range(10), range(10, 20)], "edges.txt")
    save([[node, "ab"[node // 10]] for node in range(20)], "known.csv")
    common = "evaluate", "edges.txt", "--labels", "known.csv", "--method", "clique"
    assert facts(*common)["means"][0]["accuracy"] == 1
    assert "1.000" in run(*common, "--rate", 0.2, "--trials", 3, "-o", "out.csv").stdout
    assert len(load("out.csv")) == 4


def test_evaluate_shows_a_class_that_is_missed():
    save(
        [*([node, "common"] for node in range(15)), *([node, "rare"] for node in range(15, 20))],
        "known.csv",
    )
    save([range(15), *([node, node + 5] for node in range(15, 20))], "edges.txt")
    command = "evaluate", "edges.txt", "--labels", "known.csv", "--method", "clique"
    [means] = facts(*command)["means"]
    assert (means["majority_share"], means["recall_common"], means["recall_rare"]) == (0.75, 1, 0)
    lines = [line.split() for line in run(*command).stdout.splitlines()]
    assert lines[-2:] == [["'rare'", "0.000"], ["'common'", "1.000"]]


def test_evaluate_says_which_methods_got_no_features():
    methods = "--method", "auto", "--method", "Clique", "--folds", 2
    found = facts("evaluate", *LABELLED, "--text", "Title", *methods)
    assert found["without_features"] == ["clique"]
    assert [row["features"] for row in found["means"]] == [True, False]
    assert "alone: clique." in run("evaluate", *LABELLED, "--text", "Title", *methods).stdout
    assert "features" not in run("evaluate", *LABELLED, *methods).stdout


@pytest.mark.parametrize("marker", ["-1", "−1", "-1.0", "NA"])
@pytest.mark.parametrize("blanks", [0, 1])
def test_a_marker_for_no_label_gets_the_hint(marker, blanks):
    rows = [["a", 1], ["b", 0], *[["a", marker], ["b", marker]] * 3, *[["b", ""]] * blanks]
    save([["Authors", "Topic"], *rows], "papers.csv")
    assert f"6 are {marker!r}" in run("label", *LABELLED, code=1).stderr
    found = facts("label", *LABELLED, "--missing", marker)["rows"]
    assert [row["predicted_label"] for row in found[:8]] == ["1", "0"] * 4
    assert facts("label", *LABELLED, "--missing", "")["classes"][marker] == 6


def test_minus_one_is_a_class_beside_blanks_or_where_nothing_is_predicted():
    signed = [["Authors", "Topic"], *[["a", 1], ["b", -1]] * 4]
    save(signed, "papers.csv")
    assert facts("evaluate", *LABELLED, "--folds", 2)["means"][0]["accuracy"] == 1
    assert "--missing '-1'" in run("label", *LABELLED, code=1).stderr
    save([*signed, ["a", ""], ["b", ""]], "papers.csv")
    assert facts("label", *LABELLED)["rows"][-1]["predicted_label"] == "-1"


@pytest.mark.parametrize(
    ("splits", "expected"),
    [
        ([], [1, 2, 1]),
        (["/"], [3, 2, 1]),
        (["a=/"], [3, 2, 1]),
        (["A=/", "B="], [3, 1, 1]),
        (["B=;", ""], [1, 2, 1]),
        (["x=y=space"], [1, 2, 3]),
        (["B=="], [1, 3, 1]),
        (["="], [1, 3, 1]),
    ],
)
def test_each_column_takes_its_own_split(splits, expected):
    save([["A", "B", "x=y"], ["p/q/r", "s=t;u=v/w", "k l m"]], "one.csv")
    options = [word for split in splits for word in ("--split", split)]
    links = facts("info", "one.csv", "--link", "*", *options)["links"]
    assert [link["values"] for link in links] == expected


def test_suggest():
    run("suggest", *LABELLED, "-n", 9, "-o", "out.csv")
    assert dict(zip(column("out.csv", "id"), column("out.csv", "row"), strict=True)) == {
        "NA": "1",
        "8": "3",
        "10": "5",
    }
    assert facts("suggest", "edges.txt", "--labels", "known.csv", "-n", 1)["rows"][0]["node"] in (
        8,
        9,
    )


@pytest.mark.parametrize("kind", ["hypergraph", "bipartite", "sizes", "degrees"])
def test_plot(folder, kind):
    pytest.importorskip("matplotlib")
    run("plot", *LABELLED, "--kind", kind, "-o", "out.svg")
    assert ("Physics" in (folder / "out.svg").read_text()) == (kind in ("hypergraph", "bipartite"))


def test_demo_and_the_command_that_follows_it():
    shown = facts("demo", "--papers", 600, "--save", "demo.csv")
    assert 0.4 < shown["accuracy"] < 0.99
    text = "--text", "Title", "--text", "Abstract"
    found = facts("label", "demo.csv", *LABELLED[1:], *text, "-o", "out.csv")
    truth = hs.datasets.bibliography(600)["True topic"]
    right = (truth == column("out.csv", "predicted_label")).sum() - found["given"]
    assert right / (600 - found["given"]) == pytest.approx(shown["accuracy"])


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (("label", "nothing.csv"), 2, "does not exist"),
        (("label", *LINKED), 2, "--label COLUMN or --labels FILE"),
        (("label", "films.csv", "--label", "Topic"), 1, "--link"),
        (("cluster", "films.csv"), 1, "Its columns are 'id', 'Authors'"),
        (("label", *LINKED, "--label", "Topik"), 1, "Did you mean 'Topic'"),
        (("label", *LABELLED, "--text", "Topic"), 1, "holds the labels"),
        (("info", "papers.csv", "--format", "points", "--feature", "Title"), 1, "row 1 has ' cell"),
        (("label", *LABELLED, "--weight", "Title", "2"), 1, "not a --link column"),
        (("label", *LABELLED, "--split", "Title=;"), 1, "--split names 'Title'"),
        (("label", *LABELLED, "--split", "Autors=;"), 1, "Did you mean 'Authors'"),
        (("label", *LABELLED, "--method", "magic"), 1, "Unknown method"),
        (("label", *LABELLED, "--encoding", "utf-99"), 1, "not a known encoding"),
        (("label", *LABELLED, "-o", "./papers.csv"), 1, "never overwritten"),
        (("label", *LABELLED, "-o", "no/out.csv"), 1, "no folder"),
        (("label", *LABELLED, "-o", "out.docx"), 1, ".xlsx or .parquet"),
        (
            ("label", "edges.txt", "--labels", "known.csv", "-o", "known.csv"),
            1,
            "never overwritten",
        ),
        (("label", "edges.txt", "--label", "Topic"), 1, "--labels"),
        (("convert", "edges.txt", "edges.txt"), 1, "never overwritten"),
        (("demo", "--save", "papers.csv"), 1, "exists already"),
    ],
)
def test_a_mistake_gets_a_message_and_changes_no_file(folder, arguments, code, message):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert message in run(*arguments, code=code).stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize("command", main.commands)
def test_help_has_an_example(command):
    assert f"hypergraph-ssl {command} " in run(command, "--help").stdout


def test_help_and_version_load_no_numerical_library():
    command = [sys.executable, "-X", "importtime", "-m", "hypergraph_ssl"]
    for arguments, expected in (["--version"], hs.__version__), (["label", "--help"], "Examples"):
        done = subprocess.run([*command, *arguments], capture_output=True, text=True, check=True)
        assert expected in done.stdout and "numpy" not in done.stderr


def test_dblp_from_the_command_line(shared):
    data = shared / "data/dblp-coauthorship"
    truth = (data / "labels.txt").read_text().split()
    given = json.loads((data / "splits.json").read_text())[0]
    save([["node", "label"], *([node, truth[node]] for node in given)], "known.csv")
    run("label", data / "hyperedges.txt", "--labels", "known.csv", "--output", "out.csv")
    found = pd.read_csv("out.csv", dtype={"label": str})
    assert found["node"].tolist() == list(range(41_302))
    assert set(found["node"][found["source"] == "given"]) == set(given)
    assert (found["label"] == truth)[found["source"] == "predicted"].mean() > 0.8


@pytest.mark.parametrize(
    ("name", "link", "text", "count"),
    [
        ("scopus.csv", "Author(s) ID", "Abstract", 58),
        ("scopus_sample.csv", "References", "Abstract", 8),
        ("lens_sample.csv", "Author/s", "Abstract", 8),
        ("openalex_sample.csv", "authorships.author.id", "display_name", 8),
        ("mcda_wos.bib", "Cited-References", "Title", 210),
        ("scopus_m.bib", "author", "abstract", 24),
    ],
)
def test_real_exports(shared, name, link, text, count):
    if name.endswith(".bib"):
        pytest.importorskip("bibtexparser", "2")
    path = shared / "formats/bibliographic" / name
    save([[0, "a"], [1, "b"]], "known.csv")
    if name.startswith("openalex"):  # its rows have ids
        save(zip(hs.read_table(path)["id"][:2], "ab", strict=True), "known.csv")
    found = facts(
        "label", path, "--link", link, "--text", text, "--labels", "known.csv", "-o", "o.csv"
    )
    assert found["nodes"] == count == len(load("o.csv")) - 1 and found["predicted"] > 0.7 * count


def test_the_real_citation_list(shared):
    save([[35, "a"], [1365, "b"]], "known.csv")
    found = facts(
        "label", shared / "formats/cora/cora.cites", "--labels", "known.csv", "-o", "o.csv"
    )
    assert (found["nodes"], found["unreachable"]) == (2708, 2708 - 2485)  # its largest component


def test_text_and_numbers_together():
    rows = [["cell", 0, "a"], ["cell", 1, "a"], ["spin", 10, "b"], ["spin", 11, "b"]] * 3
    save([["Title", "x", "Topic"], *rows, ["", 0.5, ""], ["", 10.5, ""]], "mixed.csv")
    options = "--text", "Title", "--feature", "x", "--label", "Topic", "-o", "out.csv"
    assert facts("label", "mixed.csv", *options)["with_text"] == 12
    assert column("out.csv", "predicted_label")[-2:] == ["a", "b"]


@pytest.mark.parametrize("first", ["id", "", "Index"])
def test_row_ids_are_no_coordinates_and_decimal_commas_are_points(first):
    rows = [[1, "0,5", "a"], [300, "0,75", ""], [2, "9,5", ""], [301, "9,25", "b"]]
    save([[first, "x", "Topic"], *rows], "points.csv", delimiter=";")
    found = facts("label", "points.csv", "--format", "points", "--label", "Topic")
    assert found["dimensions"] == 1
    assert [row["predicted_label"] for row in found["rows"]] == ["a", "a", "b", "b"]


def test_the_decimal_mark_can_be_named():
    rows = [["1.200", "dear"], ["50", "cheap"], ["1.100", ""], ["60", ""]]
    save([["price", "kind"], *rows], "prices.csv", delimiter=";")
    command = "label", "prices.csv", "--feature", "price", "--label", "kind"
    assert "--decimal comma" in run(*command, code=1).stderr
    found = facts(*command, "--decimal", "comma")["rows"]
    assert [row["predicted_label"] for row in found] == ["dear", "cheap"] * 2


def test_an_incidence_table_stays_one_under_other_options():
    rows = [["p", 1, "a"], ["p", 2, ""], ["q", 6, "b"], ["q", 7, ""]]
    save([["edge", "node", "node.class"], *rows], "pairs.csv", delimiter=";")
    for options in ["--labels", "known.csv", "--separator", ";"], ["--label", "class"]:
        found = facts("label", "pairs.csv", *options)["rows"]
        assert {row["node"]: row["label"] for row in found} == {1: "a", 2: "a", 6: "b", 7: "b"}


def test_options_for_tables_are_not_ignored():
    for option in ["--rows", "hyperedges"], ["--split", ";"]:
        assert "is for tables" in run("info", "edges.txt", *option, code=1).stderr


def test_a_table_is_known_by_its_layout():
    save([["name", "legs"], ["ant", 6], ["hen", 2], ["owl", 2]], "animals.csv")
    assert [link["column"] for link in facts("info", "animals.csv")["links"]] == ["name", "legs"]


@pytest.mark.parametrize("normalized", [False, True])
def test_cluster_has_the_library_s_defaults(normalized):
    H = hs.analysis.chung_lu(np.tile([1, 2, 9], 20), [3] * 80, random_state=0).largest_component()
    hs.write(H, "uneven.json")
    found = facts("cluster", "uneven.json", "--n-clusters", 3, *["--normalized"] * normalized)
    expected = hs.cluster(H, 3, normalized=True) if normalized else hs.cluster(H, 3)
    assert [row["cluster"] for row in found["rows"]] == expected.tolist()
