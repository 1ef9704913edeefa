import pytest
from hypothesis import given
from hypothesis import strategies as st

import hypergraph_ssl as hs
from tests.bibliography.styles import STYLES, paper, ris


def test_ris_reads_back_with_the_class_as_a_keyword(read, tmp_path):
    references = ["Ito K.; Wen L., Ice, Cold, 1, (2020)", "Bo C, 1999, LAKES"]
    fields = {"source": "Ice", "volume": "1", "page": "3-9", "doi": "10.1/a", "abstract": "Wet."}
    papers = read(
        ris([paper(keywords=["ice", "wet"], references=references, **fields)]),
        STYLES["Lens CSV"]([paper("Río", authors=[("van Berg", "Jo"), ("Group", "The Ice")])]),
        "@inproceedings{k, title = {Snow}, publisher = {Cold Press}}",
    )
    hs.write_ris(papers, tmp_path / "out.ris", {0: "ice", 1: 7})
    again = hs.read_bibliography(tmp_path / "out.ris")
    same = ["key", "title", "abstract", "year", "source", "volume", "pages", "doi", "references"]
    assert again[same].equals(papers[same])
    assert again["keywords"].tolist() == [["wet", "ice"], ["7"], []]
    assert again["authors"][1] == ["van Berg, Jo", "The Ice Group"]
    assert again.loc[2, ["TY", "PB"]].tolist() == ["CONF", "Cold Press"]

    records = pytest.importorskip("rispy").load(tmp_path / "out.ris", encoding="utf-8")
    assert [each["title"] for each in records] == papers["title"].tolist()
    assert [each.get("keywords") for each in records] == [["wet", "ice"], ["7"], None]
    assert not any("unknown_tag" in each for each in records)


def test_no_text_can_forge_a_tag(read, tmp_path):
    papers = read(ris([paper()]))
    pieces = [*"\n\r\x0b\x0c\x1c\x85\u2028\0a", "ER  - ", "TY  - JOUR", "KW  - forged"]

    @given(st.lists(st.sampled_from(pieces), max_size=6).map("".join))
    def check(text):
        text = f"x{text}"
        hs.write_ris(papers.assign(title=text, authors=[[text]]), tmp_path / "out.ris", {0: text})
        lines = (tmp_path / "out.ris").read_text(encoding="utf-8").splitlines()
        assert [line[:2] for line in lines] == ["TY", "ID", "TI", "PY", "AU", "KW", "C8", "ER", ""]

    check()


def test_a_failed_write_leaves_the_old_file(read, tmp_path):
    (tmp_path / "out.ris").write_text("old")
    papers = read(ris([paper(), paper("Lakes")])).assign(keywords=[["a"], [None]])
    with pytest.raises(AttributeError):
        hs.write_ris(papers, tmp_path / "out.ris", {0: "a"})
    assert (tmp_path / "out.ris").read_text() == "old"


def test_a_semicolon_splits_no_reference(read, tmp_path):
    references = [
        "Bo C, 1999, ICE, DOI 10.1/a>2.0.CO;2.",
        "Ito, K., Ice; its uses (2001) Cold, 1",
        "Wen L, 2002, SNOW",
    ]
    hs.write_ris(read(ris([paper(references=references)])), tmp_path / "out.ris")
    again = hs.read_bibliography(tmp_path / "out.ris")["references"][0]
    assert again == [references[0], "Ito, K., Ice, its uses (2001) Cold, 1", references[2]]
