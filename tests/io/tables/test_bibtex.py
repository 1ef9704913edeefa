import pytest

import hypergraph_ssl as hs

pytest.importorskip("bibtexparser", "2")


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "a.bib").write_bytes(text.encode())
        return hs.read_table(tmp_path / "a.bib")

    return read


ENTRIES = r"""Exported today
@string{jg = "J. of Graphs"}
@comment{nothing}
@Article{007,
  Author = {M{\"u}ller, J. and {Barnes and Noble} and
            Lee, K.},
  TITLE = "Risk \& return,
     #1",
  journal = jg # " B",
  year = 2020,
}
@book{007, author = {Müller, J. and others}, keywords = {a}, keywords = {b}}
"""


@pytest.mark.parametrize(
    "text",
    [ENTRIES, "\ufeff" + ENTRIES.replace("\n", "\r\n"), ENTRIES.replace(" and ", "\xa0and\xa0")],
)
def test_entries_become_rows(read, text):
    table = read(text)
    assert table.to_dict("list") == {
        "citation key": ["007", "007"],
        "entry type": ["article", "book"],
        "author": ["Müller, J.; Barnes and Noble; Lee, K.", "Müller, J.; others"],
        "title": ["Risk & return, #1", None],
        "journal": ["J. of Graphs B", None],
        "year": ["2020", None],
        "keywords": [None, "a; b"],
    }
    assert hs.from_table(table, "author").sizes().tolist() == [2, 1, 1]


def test_odd_latex_in_names_loses_nothing(read):
    names = read(r"@misc{a, author = {M{\"u\href}ller and {AT&T 5% Lab}}}")["author"][0]
    assert names == r"M{\"u\href}ller; AT&T 5% Lab"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("@misc{a, title = {A}}\n@misc{b, title = {B\n@misc{c, title = {C}}", "line 2 of a.bib"),
        ("@misc{a, title = {A}}\nmisc{b,\n title = {B}}", "line 2 .* outside any entry"),
        ("id,Authors\n", "no BibTeX entries"),
        ('@string{a = "xx"}' + "@string{a = a # a}" * 60, "10,000 characters"),
    ],
)
def test_no_entry_is_lost_quietly(read, capsys, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)
    assert capsys.readouterr().err == ""


def test_web_of_science_references_are_split_as_the_export_counts_them(shared):
    table = hs.read_table(shared / "formats/bibliographic/mcda_wos.bib")
    found = hs.from_table(table, "cited-references").degrees()
    stated = table["number-of-cited-references"].astype(int)
    # Fewer where a paper lists a reference twice, or one is only "[Anonymous]".
    assert len(table) == 210 and (found <= stated).all() and found.sum() > 0.995 * stated.sum()


def test_what_exports_and_people_write_though_bibtex_forbids_it(read):
    table = read(
        "@article{Board,R2018,\n  % checked, twice\n  % note = {old},\n  title = {{Rivers}},\n"
        "  series = {{A} and {B}},\n  abstract = {We use \\{a model\\\n   } of 95\n % or more},\n"
        "  year = {2024}\n  % the end\n}\n"
    )
    assert table.iloc[0].tolist() == [
        *("Board,R2018", "article", "Rivers", "{A} and {B}"),
        *("We use \\{a model\\} of 95 % or more", "2024"),
    ]
