import datetime
import json

import jsonschema
import numpy as np
import pandas as pd
import pytest

import hypergraph_ssl as hs
from tests.io.formats.test_formats import rich


@pytest.fixture
def load(tmp_path):
    def load(data):
        (tmp_path / "in.json").write_text(data if isinstance(data, str) else json.dumps(data))
        return hs.read(tmp_path / "in.json")

    return load


@pytest.fixture
def dump(tmp_path):
    def dump(hypergraph, **options):
        hs.write(hypergraph, tmp_path / "out.json", **options)
        return json.loads((tmp_path / "out.json").read_bytes())

    return dump


def facts(data):
    """Every incidence of a parsed file, with its weight and direction."""
    return {
        (pair["edge"], pair["node"], pair.get("weight", 1), pair.get("direction"))
        for pair in data["incidences"]
    }


def test_compliant_files_load_and_are_written_back_whole(shared, load, dump):
    folder = shared / "formats" / "hif"
    schema = json.loads((folder / "hif_schema.json").read_text())
    paths = [*folder.glob("HIF-compliant/*"), *folder.glob("*.hif.json"), folder / "e-coli.json"]
    assert len(paths) == 18
    for path in paths:
        original, hypergraph = json.loads(path.read_bytes()), hs.read(path)
        written = dump(hypergraph)
        jsonschema.validate(written, schema)
        assert facts(written) == facts(original), path
        assert written["network-type"] == original.get("network-type", "undirected")
        assert written["metadata"] == original.get("metadata", {})
        for part, key in ("nodes", "node"), ("edges", "edge"):
            records = {record[key]: record for record in written[part]}
            for record in original.get(part, []):
                attrs = records[record[key]].get("attrs", {})
                assert all(attrs.get(k) == v for k, v in record.get("attrs", {}).items())
        assert load(written) == hypergraph
    jsonschema.validate(dump(rich()), schema)


REFUSALS = {
    "bad_edge_field": "unknown field `test` - at `$.edges[0]`",
    "bad_edge_without_id": "missing required field `edge` - at `$.edges[0]`",
    "bad_incidence_field": "unknown field `test` - at `$.incidences[0]`",
    "bad_network_type": "'badnt' - at `$.network-type`",
    "bad_node_field": "unknown field `test` - at `$.nodes[0]`",
    "bad_node_float": "1.23 - at `$.nodes[0].node`",
    "bad_node_without_id": "missing required field `node` - at `$.nodes[0]`",
    "bad_top_level_field": "unknown field `test` - at the top level",
    "empty": "missing required field `incidences` - at the top level",
    "extra_fields_with_direction": "`extra_field` - at `$.incidences[0]`",
    "invalid_direction_value": "'invalid_value' - at `$.incidences[0].direction`",
    "metadata_as_list": "got `array` - at `$.metadata`",
    "missing_required_field_incidence": "field `node` - at `$.incidences[0]`",
    "missing_required_fields_with_direction": "field `edge` - at `$.incidences[0]`",
    "single_incidence_with_direction_not_in_enum": "'side' - at `$.incidences[0].direction`",
    "single_incidence_with_weight_as_string": "got `str` - at `$.incidences[0].weight`",
}


def test_non_compliant_files_are_refused_with_place_and_cause(shared):
    paths = list((shared / "formats" / "hif" / "HIF-non-compliant").iterdir())
    assert {path.stem for path in paths} == set(REFUSALS)
    for path in paths:
        with pytest.raises(ValueError, match="Not valid HIF") as caught:
            hs.read(path)
        assert REFUSALS[path.stem] in str(caught.value)


def test_a_weight_is_read_from_either_place_and_written_to_both(load, dump):
    edges = [{"edge": 0, "weight": 2}, {"edge": 1, "attrs": {"weight": 0.5}}, {"edge": 2}]
    hypergraph = load({"incidences": [], "edges": edges})
    assert hypergraph.weights.tolist() == [2, 0.5, 1]
    assert hypergraph.edge_attributes.columns.empty
    written = dump(hypergraph)["edges"]
    assert [(e["weight"], e["attrs"]["weight"]) for e in written] == [(2, 2), (0.5, 0.5), (1, 1)]


def test_xgi_recovers_weights_and_we_recover_its(tmp_path):
    xgi = pytest.importorskip("xgi")
    hs.write(rich(), tmp_path / "ours.json")
    theirs = xgi.read_hif(tmp_path / "ours.json")
    assert theirs.edges.attrs("weight").asdict() == {"p": 0.5, "q": 1e-12, "empty": 0}
    assert theirs.edges.members(dtype=dict)["q"] == {"ann", "007"}
    xgi.write_hif(theirs, tmp_path / "theirs.json")
    assert hs.read(tmp_path / "theirs.json") == hs.from_xgi(hs.to_xgi(rich(), lossy=True))


def test_a_node_on_both_sides_and_negative_weights_survive(load, dump):
    data = {
        "network-type": "directed",
        "edges": [{"edge": "r", "weight": -3}],
        "incidences": [
            {"edge": "r", "node": "enzyme", "direction": "tail", "weight": 2},
            {"edge": "r", "node": "sugar", "direction": "tail", "weight": -2},
            {"edge": "r", "node": "enzyme", "direction": "head", "weight": 5},
        ],
    }
    hypergraph = load(data)
    assert hypergraph.tails.incidence().toarray().tolist() == [[2], [1]]
    assert hypergraph.heads.incidence().toarray().tolist() == [[5], [0]]
    assert hypergraph.edge_attributes["negative_weight"].tolist() == [-3]
    written = dump(hypergraph)
    assert facts(written) == facts(data)
    assert (written["network-type"], written["edges"][0]["weight"]) == ("directed", -3)


def test_repeated_records_add_up_unless_they_conflict(load, dump):
    nodes = [{"node": 1}, {"node": 1.0, "attrs": {"a": 1}}, {"node": 1, "attrs": {"a": 2}}]
    hypergraph = load({"incidences": [], "nodes": nodes})
    assert hypergraph.node_attributes["a"].to_dict() == {1: 1}
    assert [node["attrs"] for node in dump(hypergraph)["nodes"]] == [{"a": 1}, {"a": 2}]


def test_order_and_metadata_come_back(load, dump):
    hypergraph = hs.Hypergraph({9: [1], 3: [0, 2]}, nodes=[2, 0, 1], metadata={"a": {"b": [1]}})
    back = load(dump(hypergraph))
    assert (back.nodes.tolist(), back.edges.tolist()) == ([2, 0, 1], [9, 3])
    assert back.metadata == {"a": {"b": [1]}}


def test_attribute_values_take_jsons_types_or_are_named(dump):
    def attrs(value, **options):
        table = {"a": pd.Series([value], dtype=object)}
        return dump(hs.Hypergraph([[0]], node_attributes=table), **options)["nodes"][0]["attrs"]

    assert attrs((np.int8(1), np.array([0.5]), {2})) == {"a": [1, [0.5], [2]]}
    assert attrs(datetime.date(2020, 4, 1)) == {"a": "2020-04-01"}
    assert attrs(1j, lossy=True) == {"a": "1j"}
    for value, message in (1j, "type complex"), ([np.inf], "infinite"), ({1: 2}, "not strings"):
        with pytest.raises(ValueError, match=message):
            attrs(value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[" * 100_000, "nested more than 100 deep"),
        ('{"incidences":[],"metadata":' + '{"\\\\":' * 200 + "1" + "}" * 201, "nested more"),
        ('{"incidences":\n[,]}', "line 2 column 2"),
        ("", "Not valid JSON"),
        ('{"incidences":[{"edge":"\\ud800","node":1}]}', "Not valid JSON.*surrogate"),
        ('{"incidences":[{"edge":true,"node":1}]}', "got `bool`"),
        ('{"incidences":[{"edge":1,"node":1,"weight":null}]}', "got `null`"),
        ('{"incidences":[{"edge":1,"node":1,"weight":NaN}]}', "weight"),
        ('{"incidences":[{"edge":1,"node":1,"weight":Infinity}]}', "weight"),
        ('{"incidences":[{"edge":NaN,"node":1}]}', r"incidences\[0\].edge"),
    ],
    ids=range(10),
)
def test_broken_json_is_refused(load, text, message):
    with pytest.raises(ValueError, match=message):
        load(text)


def test_brackets_in_strings_and_nan_in_attributes_are_fine(load):
    name = '\\"' + "[" * 200
    hypergraph = load({"incidences": [], "nodes": [{"node": name, "attrs": {"a": np.nan}}]})
    assert hypergraph.nodes.tolist() == [name]


def test_a_name_for_each_node_would_make_a_quadratic_table(load):
    nodes = [{"node": i, "attrs": {f"a{i}": 1}} for i in range(5000)]
    with pytest.raises(ValueError, match="5,000 different attribute names"):
        load({"incidences": [], "nodes": nodes})
