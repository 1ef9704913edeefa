"""The commands name their options where the library names Python arguments."""

import pytest

from hypergraph_ssl.cli.errors import in_terms_of_options
from tests.cli.test_commands import run


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Name it, such as cp1252, with encoding=.", "Name it, such as cp1252, with --encoding."),
        ("Name it with format=: hif, benson.", "Name it with --format: hif, benson."),
        ("Use from_table. Or use separator=", "Use --link. Or use --separator"),
        ("To go on, use lossy=True.", "To go on, use --lossy."),
        ("Use decimal='.' or decimal=','.", "Use --decimal point or --decimal comma."),
    ],
)
def test_remedies_become_options(message, expected):
    assert in_terms_of_options(message) == expected


@pytest.mark.parametrize(
    "message", ["Cannot read format=csv/a.txt.", "No column 'encoding='.", "See from_table.csv."]
)
def test_paths_and_cells_stay_as_they_are(message):
    assert in_terms_of_options(message) == message


@pytest.mark.parametrize(
    ("name", "content", "options", "remedy"),
    [
        ("a.csv", "id,Authors\n1,Müller\n".encode("cp1252"), ["--link", "Authors"], "--encoding"),
        ("a.unknown", b"1 2\n", [], "--format"),
        ("a.csv", b"id,Authors\n1,ann\n2,bo\n", ["--format", "edgelist"], "--link"),
    ],
)
def test_the_library_s_errors_name_the_option(tmp_path, name, content, options, remedy):
    (tmp_path / name).write_bytes(content)
    assert remedy in run("info", tmp_path / name, *options, code=1).stderr
