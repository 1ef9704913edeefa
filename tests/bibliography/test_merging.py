import itertools

import pytest

import hypergraph_ssl as hs
from tests.bibliography import styles
from tests.bibliography.styles import STYLES, paper, ris

WET = " ".join(f"wet{number}" for number in range(30))
DRY = " ".join(f"dry{number}" for number in range(30))
WEN = [("Wen", "Li")]


@pytest.mark.parametrize("style", STYLES)
def test_a_paper_without_a_doi_is_found_in_any_style(read, style):
    names = ("García Márquez", "José"), ("van der Berg", "Anna"), ("Owen-Smith", "Lia de Sá")
    papers = [paper(f"Río {name[1]}: DNA & ice", authors=[name], source="Ice") for name in names]
    merged = read(ris(papers), STYLES[style](papers))
    assert (len(merged), merged.attrs["duplicates"]) == (3, 3)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (paper(doi="10.1/A"), paper("Rivers of the north: a study", doi="doi:10.1/a", year=2021)),
        (paper(doi="10.1/a"), paper("Los ríos del norte", doi="10.1/a")),
        (paper(doi="10.1/a", page="1"), paper(doi="10.1/a", page="77")),
        (paper(doi="10.1/a"), paper()),
        (paper(), paper(year="")),
        (paper("TGF-β in <i>E. coli</i>"), paper("TGF-BETA IN E-COLI")),
        (paper(), paper("Rivers of the north [Los ríos del norte de España]")),
        (paper(authors=[("Müller", "Jo")]), paper(authors=[("Mueller", "Jo Ann")])),
        (paper(source="J Am Med Assoc"), paper(source="JAMA")),
        (paper(authors=[], abstract=WET), paper(authors=[], abstract=f"{WET} (c) 2020")),
    ],
)
def test_duplicates(read, first, second):
    assert len(read(ris([first]), ris([second]))) == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (paper(doi="10.1/a"), paper(doi="10.1/b")),
        (paper(), paper(year=2021)),
        (paper(), paper(authors=WEN)),
        (paper(), paper(authors=[("Ito", "Yo")])),
        (paper("Editorial", volume="1"), paper("Editorial", volume="2")),
        (paper("Reply", page="10"), paper("Reply", page="90")),
        (paper("Editorial", source="Journal of Ice"), paper("Editorial", source="Journal of Law")),
        (paper("Editorial", authors=[]), paper("Editorial", authors=[])),
        (paper(abstract=WET), paper(abstract=DRY)),
        (paper("Programming in C"), paper("Programming in C++")),
        (paper("河流"), paper("湖泊")),
        (paper(""), paper("")),
        (paper(doi="n/a"), paper("Lakes", doi="n/a")),
        (paper(doi="10.1/book"), paper("Lakes", doi="10.1/book", authors=WEN)),
        (paper(doi="10.1/book", page="1"), paper("Lakes", doi="10.1/book", page="20")),
        (paper("Rivers I", doi="10.1/book"), paper("Rivers II", doi="10.1/book")),
        (paper("Rivers", doi="10.1/book"), paper(doi="10.1/book", authors=WEN)),
    ],
)
def test_different_papers(read, first, second):
    for papers in read(ris([first]), ris([second])), read(ris([first, second])):
        assert len(papers) == 2 and papers["key"].is_unique


def test_one_authors_abstracts_under_one_doi_meet_their_own_copies(read):
    text = ris([paper(title, doi="10.1/meeting") for title in ("Rivers", "Lakes", "Ice")])
    assert read(text, text)["title"].tolist() == ["Rivers", "Lakes", "Ice"]


def test_no_chain_joins_two_papers(read):
    for papers in itertools.permutations([paper(doi="10.1/a"), paper(), paper(doi="10.1/b")]):
        assert len(read(ris(papers))) == 3


def test_a_repeated_citation_key_is_no_duplicate(read):
    assert len(read(styles.bibtex([paper(), paper("Lakes")]))) == 2


def test_very_many_namesakes_are_not_compared_but_their_copies_are_found(read):
    text = ris([paper("Editorial", page=str(page)) for page in range(1, 500)])
    assert len(read(text, text)) == 499


def test_the_fullest_record_stays_and_the_others_fill_its_gaps(read):
    full = ris([paper("RIVERS", abstract=WET, keywords=["wet"], source="Ice", doi="10.1/a")])
    thin = "Title,Authors,Author(s) ID,Year,Volume,EID\nRivers,Ito K.,77;,2020,12,2-s2.0-1\n"
    for papers in read(full, thin), read(thin, full):
        names = ["key", "title", "abstract", "volume", "authors", "author_ids", "EID"]
        expected = ["10.1/a", "RIVERS", WET, "12", ["Ito K."], ["77"], "2-s2.0-1"]
        assert papers[names].to_numpy().tolist() == [expected]
    assert len(read(full, thin, deduplicate=False)) == 2


def test_keys_do_not_depend_on_the_other_papers_or_their_order(read):
    papers = [paper(), paper("Reply", page="1"), paper("Reply", page="2"), paper("A", doi="10.1/a")]
    keys = read(ris(papers))["key"].tolist()
    assert read(ris([*papers[::-1], paper("New")]))["key"].tolist()[:4] == keys[::-1]
    assert read(ris(papers * 2), deduplicate=False)["key"].is_unique


def test_labels_survive_and_conflicts_are_told(read, caplog):
    papers = read(
        "Title,DOI,EID,Cited by,Topic\nA,10.1/a,,1,wet\nB,10.1/b,,1, \n"
        "C,10.1/c,,1,wet\nD,10.1/d,,1,0\n",
        "Title,DOI,EID,Cited by,topic\nA,10.1/a,,2,Wet\nB,10.1/b,,2,dry\nC,10.1/c,,2,dry\n",
        ris([paper("D", doi="10.1/d", abstract=WET)]),
    )
    assert [topic and topic.lower() for topic in papers["Topic"]] == ["wet", "dry", None, "0"]
    assert papers["conflicts"].tolist() == [None, None, "Topic: 'dry' or 'wet'", None]
    assert papers.attrs["conflicts"] == {"Topic": 1}
    assert "disagree in the column 'Topic': 1" in caplog.text


def test_a_vendors_column_does_not_pass_for_a_users(read):
    papers = read("Title,Work ID,Topic,Topic IDs\nA,W1,Hydrology,T1\n", "Title,EID,Topic\nB,,wet\n")
    assert papers["Topic"].tolist() == [None, "wet"]
    assert papers["Topic_2"].tolist() == ["Hydrology", None]


def test_real_searches_overlap_by_their_dois(shared):
    names = "pubmed.txt", "scopus_m.bib", "ieee.ris", "ieee.csv", "mcda_wos.bib"
    paths = [shared / "formats/bibliographic" / name for name in names]
    dois = hs.read_bibliography(*paths, deduplicate=False)["doi"].dropna()
    assert hs.read_bibliography(*paths).attrs["duplicates"] == dois.duplicated().sum() > 0


@pytest.mark.parametrize("name", ["Group", "is_relevant", "Code", "LABEL", "Screening status"])
@pytest.mark.parametrize("own", ["Title,Work ID", "Article Title,Authors", "Title,EID"])
def test_a_users_column_is_told_from_the_vendors(read, tmp_path, own, name):
    papers = read(f"{own},{name}\nRivers,,wet\n")
    hs.write_table(papers, tmp_path / "out.csv")
    again = hs.read_bibliography(tmp_path / "out.csv")
    assert papers.attrs["added_columns"] == again.attrs["added_columns"] == [name]
