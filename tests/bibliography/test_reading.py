import csv
import io
import random
import re

import pandas as pd
import pytest

import hypergraph_ssl as hs
from hypergraph_ssl.bibliography import tagged
from hypergraph_ssl.bibliography.common_columns import COMMON
from hypergraph_ssl.bibliography.files import NotABibliographyError
from tests.bibliography import styles
from tests.bibliography.styles import STYLES, paper

ABSTRACT = "We measure 50% of the rivers, and find that they are wet in nearly all seasons. " * 3
PAPERS = [
    paper(
        'The "wet" rivers of the north and of the south, with a title that is long enough to wrap',
        abstract=ABSTRACT.strip(),
        source="River Research",
        volume="12",
        page="34",
        doi="10.1002/(sici)1099(96)5:1<22::aid-x>3.0.co;2-f",
        authors=[("Ito", "Ken"), ("van der Berg", "Anna Maria")],
        keywords=["rivers", "flow, laminar"],
    ),
    paper("Lakes", year=1999, source="Lake Letters", keywords=["lakes", "ice"]),
]
TAGGED = ["RIS", "MEDLINE", "Web of Science plain text"]


def common(papers):
    return papers[["key", *COMMON]].astype(object).to_dict("list")


@pytest.mark.parametrize("style", STYLES)
def test_each_format_is_told_by_its_content_and_gives_the_same_columns(read, style):
    papers = read(STYLES[style](PAPERS))
    assert papers.attrs["files"] == [
        {"name": "0.txt", "format": style.partition(" (")[0], "records": 2}
    ]
    first = papers.iloc[0]
    assert first["title"].lower().rstrip(".") == PAPERS[0]["title"].lower()
    assert first["source"].lower() == "river research"
    for name in "abstract", "year", "volume", "doi", "keywords":
        assert first[name] == PAPERS[0][name]
    assert ["Ito" in first["authors"][0], "van der Berg" in first["authors"][1]] == [True, True]
    assert first["key"] == first["doi"] and re.fullmatch(r"ito1999-\w{8}", papers["key"][1])
    assert papers["doi"][1] is None and papers["references"][1] == []
    assert set(papers.attrs["added_columns"]) <= {"Manual Tags"}


@pytest.mark.parametrize("style", TAGGED)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(" ", "\xa0").replace("AB\xa0\xa0-", "AB  –"),
        lambda text: text.replace("\n", " \n\n"),
        lambda text: "My search\n\n" + text.rstrip(),
    ],
)
def test_tagged_text_as_it_is_saved_again(read, style, save):
    text = STYLES[style](PAPERS)
    assert common(read(save(text))) == common(read(text))


@pytest.mark.parametrize("style", ["RIS", "Web of Science plain text"])
def test_files_joined_without_a_line_end(read, style):
    parts = ["\ufeff" + STYLES[style]([each]).rstrip("\n") for each in PAPERS]
    assert common(read("".join(parts))) == common(read(STYLES[style](PAPERS)))


@pytest.mark.parametrize("style", TAGGED)
def test_blocks_change_neither_records_nor_errors(read, monkeypatch, style):
    text = STYLES[style](PAPERS * 3)
    whole = read(text, deduplicate=False)
    monkeypatch.setattr(tagged, "_CHARACTERS_PER_BLOCK", 10)
    pd.testing.assert_frame_equal(read(text, deduplicate=False), whole, check_like=True)
    with pytest.raises(ValueError, match=r"Record 6 of 0.txt"):
        read(text[: text.lower().rindex("lakes")])


def test_what_other_databases_put_in_ris(read):
    text = (
        "1.\nTY  - JOUR\nT1  - Rivers\nA1  - Ito, Ken\nY1  - 2019//\nN2  - Wet\nand wide.\n"
        "KW  - Animals\nHumans\nDO  - http://dx.doi.org/10.1/A\nDO  - 10.1/a\nSP  - 3\nEP  - 9\n"
        "N1  - References: Wen, L., Ice (2001) Cold, 1;\nBo, C., (2002) Snow\nN1  - Cited By: 2\n"
        "ER  -\nNL  - River Res\n\nLink to the full text\n\n2.\nTY  - BOOK\nTI  - Lakes\n"
        "AU  - [No author name available]\nKW  - a; b\nER  -"
    )
    papers = read(text)
    assert papers.loc[0, ["abstract", "year", "doi", "pages"]].tolist() == [
        *("Wet and wide.", 2019, "10.1/a", "3-9")
    ]
    assert papers["keywords"].tolist() == [["Animals", "Humans"], ["a", "b"]]
    assert papers["references"][0] == ["Wen, L., Ice (2001) Cold, 1", "Bo, C., (2002) Snow"]
    assert papers["authors"].tolist() == [["Ito, Ken"], []]
    assert read("TY - JOUR\nTI - Rivers\nER -\n")["title"].tolist() == ["Rivers"]


def test_ids_stay_in_line_with_their_authors(read):
    orcid = "0000-0002-1825-0097"
    papers = read(
        'Title,Author IDs,Author\nA,A9999999999|https://openalex.org/A5,"X|Y; Z"',
        'Title,Authors,Author(s) ID\nB,"Ito K., Wen L.",1;2;\nC,"Ito K., Wen L.",1;\n',
        'Title,EID,Author full names\nD,,"Li, Yan (Amy) (7); Bo, Cy (8)"\n',
        f"PMID- 1\nFAU - Ito, Ken\nFAU - Wen, Li\nAUID- ORCID: {orcid}\nMH  - *Ice/trends\n",
        f"PT J\nAU Ito, K\n   Wen, L\nTI F\nOI Wen, Li/{orcid}; Other, A/{orcid}\nER\n",
    )
    assert papers["author_ids"].tolist() == [
        ["", "A5"],
        ["1", "2"],
        [],
        ["7", "8"],
        *[["", orcid]] * 2,
    ]
    assert papers["authors"][[0, 3]].tolist() == [["X", "Y; Z"], ["Li, Yan (Amy)", "Bo, Cy"]]
    assert papers["keywords"][4] == ["Ice"]


def test_a_table_that_r_or_pandas_saved_again(read):
    papers = read(
        "Title,Author.s..ID,Authors,Source.title,Volume,Year,DOI\nA,7,Ito K.,Ice,3.0,2020.0,NA"
    )
    names = ["author_ids", "source", "volume", "year", "doi"]
    assert papers.loc[0, names].tolist() == [["7"], "Ice", "3", 2020, None]


def test_the_files_own_columns_stay(read):
    papers = read(
        "Title,EID,Cited by,key,Topic\nRivers,2-s2.0-1,7,mine,wet\n",
        '@article{k, title = {The {\\"O}resund {DNA}}, source = {Scopus}, topic = {dry}}',
    )
    assert papers.loc[0, ["Title", "Cited by", "key_2"]].tolist() == ["Rivers", "7", "mine"]
    assert papers.loc[1, ["title", "source", "source_2"]].tolist() == [
        "The Öresund DNA",
        None,
        "Scopus",
    ]
    assert papers["Topic"].tolist() == ["wet", "dry"]
    assert papers.attrs["added_columns"] == ["key_2", "Topic"]


@pytest.mark.parametrize("kind", ["xls", "xlsx"])
def test_workbooks_under_any_name(read, tmp_path, kind):
    text = STYLES["Web of Science Excel (as CSV)"](PAPERS)
    cells = csv.reader(io.StringIO(text))
    rows = [[float(cell) if cell.isdigit() else cell for cell in row] for row in cells]
    path = tmp_path / "savedrecs.dat"
    if kind == "xls":
        pytest.importorskip("python_calamine")
        book = pytest.importorskip("xlwt").Workbook()
        sheet = book.add_sheet("savedrecs")
        for i, row in enumerate(rows):
            for j, cell in enumerate(row):
                sheet.write(i, j, cell)
    else:
        book = pytest.importorskip("openpyxl").Workbook()
        for row in rows:
            book.active.append(row)
    book.save(path)
    assert common(hs.read_bibliography(path)) == common(read(text))
    assert hs.read_table(path.rename(path.with_suffix(f".{kind}")))["Volume"].tolist() == [
        "12",
        None,
    ]
    path.write_bytes(path.with_suffix(f".{kind}").read_bytes()[:1500])
    with pytest.raises(ValueError, match=f"Cannot read savedrecs.dat as an {kind} workbook"):
        hs.read_bibliography(path)


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_a_written_table_reads_back(read, tmp_path, suffix):
    references = ["Ito K.; Wen L., Ice, Cold, 1, (2020)", "Bo C, 1999, LAKES"]
    papers = read(
        styles.ris([PAPERS[0] | {"references": references}, paper("=1+1")]),
        "Title,Author IDs,Author,Topic\nIce,|A5,Li Bo|Cy Wu,cold\n",
    )
    hs.write_table(papers, tmp_path / f"out.{suffix}")
    again = hs.read_bibliography(tmp_path / f"out.{suffix}")
    assert again[["key", *COMMON]].equals(papers[["key", *COMMON]])
    assert list(again.columns) == list(papers.columns)
    assert again.attrs["added_columns"] == ["Topic"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "TY  - JOUR\nER  -\nTY  - JOUR\nTI  - Riv",
            "Record 2 of 0.txt, from line 3, .* cut short",
        ),
        (
            "TY  - JOUR\nTI  - A\nTY  - JOUR\nER  -\n",
            "Record 1 of 0.txt, from line 1, does not end",
        ),
        ("TY  - JOUR\nER  -\nTI  - B\nER  -\n", "Record 1 .* without its first line, TY"),
        ("TI  - A\nER  -\nTY  - JOUR\nER  -\n", "Record 1 of 0.txt lacks its first line"),
        ("TY  - JOUR\nER  -\nTY", "Record 1 .* followed by one that is cut short"),
        ("FN Web of Science\nVR 1.0\nPT J\nTI A\nER\n\nPT J\nTI B", "Record 2 .* line 7"),
        ("FN Web of Science\nVR 1.0\n", "0.txt holds no records"),
        ("PMID- 1\nTI  - A\nSO  - J\n\nPMID- 2\nTI  - B", "Record 2 .* no SO line"),
        ("PMID- 1\nTI  - A\nSO  - J\n\nTI  - B\nSO  - J\n", "Record 1 .* two titles"),
        ("Title,Year,EID\nA,2020,1\nB,20", "Record 2 of 0.txt, its last, ends before .*'EID'"),
        ('Title,Year,EID\nA,2020,1\n"B', "Line 3 of 0.txt"),
        ("@misc{a, title = {A}}\n@misc{b, title = {B", "line 2 of 0.txt"),
        (
            "Item Title,Item DOI,Authors\nA,10.1/a,Ken ItoLi Wen\n",
            "Springer.* cannot be told apart",
        ),
        ("%0 Journal Article\n%T Rivers\n", "EndNote's tagged text, which is not supported"),
        ('<?xml version="1.0"?><xml><records><record>', "EndNote's XML"),
        ('[{"id": "a", "title": "A", "issued": {}}]', "CSL JSON"),
        ("1: Ito K. Rivers. River Res. 2020.\nPMID: 123.\n", "PubMed's summary"),
    ],
)
def test_a_faulty_or_unsupported_export_is_named(read, text, message):
    with pytest.raises(ValueError, match=message) as caught:
        read(text)
    assert not isinstance(caught.value, NotABibliographyError)


@pytest.mark.parametrize("text", ["", "a,b\n1,2,3\n", "1 2 3\n4 5\n", 'id,tweet\n1,"\n@bo (hi)"\n'])
def test_other_files_have_an_error_of_their_own(read, text):
    with pytest.raises(NotABibliographyError, match=r"0.txt is no bibliography"):
        read(text)


@pytest.mark.parametrize("style", TAGGED)
def test_read_table_points_to_the_right_reader(tmp_path, style):
    (tmp_path / "a.txt").write_text(STYLES[style](PAPERS))
    with pytest.raises(ValueError, match=f"format {style}. Open it with read_bibliography.$"):
        hs.read_table(tmp_path / "a.txt")


@pytest.mark.parametrize("style", [*TAGGED, "BibTeX"])
def test_a_cut_file_never_gives_part_of_a_paper(read, style):
    text = STYLES[style](PAPERS)
    whole = read(text)[list(COMMON)]
    for length in random.Random(0).sample(range(60, len(text)), 30):
        try:
            papers = read(text[:length])[list(COMMON)]
        except ValueError as error:
            assert re.search(r"(Record|line) \d+ of 0.txt", str(error))
        else:
            assert papers.equals(whole[: len(papers)])


@pytest.mark.parametrize("style", STYLES)
def test_a_damaged_file_is_read_or_refused(read, tmp_path, style):
    rng = random.Random(style)
    references = [
        "Ito K, 1999, LAKE LETT",
        "Ito, K., Ice (2020) Cold, 1, p. 2",
        "[A]|[]|B|1|2|3|4|",
    ]
    text = STYLES[style]([each | {"references": references} for each in PAPERS])
    pieces = [
        "\n",
        "\nER  - \n",
        "\nER\n",
        "\nTY  -",
        "\nPMID-",
        "\nPT",
        "\nAUID- ",
        "é",
        *'",;|{}\\.[ \t-',
    ]
    for _ in range(8):
        damaged = text
        for _ in range(rng.randint(1, 4)):
            start = rng.randrange(len(damaged))
            damaged = (
                damaged[:start] + rng.choice(pieces) + damaged[start + rng.choice([0, 1, 9]) :]
            )
        try:
            papers = read(damaged, text)
        except ValueError as error:
            assert "0.txt" in str(error)
        else:
            assert papers["key"].is_unique
            assert hs.from_bibliography(papers)[0].n_nodes == len(papers)


SAMPLES = {
    "embase.ris": ("RIS", r"(?m)^ER  -"),
    "endnote_ris.txt": ("RIS", r"(?m)^ER  -"),
    "ieee.ris": ("RIS", r"(?m)^ER  -"),
    "scopus.ris": ("RIS", r"(?m)^ER  -"),
    "pubmed.txt": ("MEDLINE", r"(?m)^PMID-"),
    "savedrecs.txt": ("Web of Science plain text", r"(?m)^ER$"),
    "scopus_m.bib": ("BibTeX", r"(?m)^@"),
    "scopus.csv": ("Scopus CSV", r'2-s2\.0-\d+"?\n'),
    "scopus_sample.csv": ("Scopus CSV", r'2-s2\.0-\d+"?\n'),
    "openalex_sample.csv": ("OpenAlex CSV", r"openalex\.org/W"),
    "lens_sample.csv": ("Lens CSV", r'(?m)^"\d{3}-'),
    "ieee.csv": ("IEEE Xplore CSV", r"stamp\.jsp"),
    "zotero.csv": ("Zotero CSV", r'(?m)^"[A-Z0-9]{8}",'),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_real_exports(shared, name):
    path = shared / "formats/bibliographic" / name
    format, once_a_record = SAMPLES[name]
    papers = hs.read_bibliography(path)
    assert papers.attrs["files"][0]["format"] == format
    assert len(papers) == len(re.findall(once_a_record, path.read_text(encoding="utf-8")))
    assert papers[["title", "year", "source"]].notna().all(axis=None)
    if format == "RIS":
        records = pytest.importorskip("rispy").load(path, encoding="utf-8-sig")
        for name in "authors", "keywords":
            theirs = [each.get(name) or each["first_authors"] for each in records]
            ours = [set(items) for items in papers[name]]
            assert ours == [set(filter(None, items)) for items in theirs]


def test_web_of_science_counts_as_many_references(shared):
    papers = hs.read_bibliography(shared / "formats/bibliographic/wos_plain.txt")
    assert papers["references"].map(len).tolist() == papers["NR"].astype(int).tolist()
