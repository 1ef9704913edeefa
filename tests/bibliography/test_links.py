import itertools

import pandas as pd
import pytest

import hypergraph_ssl as hs
from hypergraph_ssl.bibliography.people import match_authors
from tests.bibliography.styles import paper, ris


def edges(papers, kind):
    H, _ = hs.from_bibliography(papers)
    return sorted(nodes for edge, nodes in H.to_dict().items() if edge.startswith(f"{kind}: "))


@pytest.mark.parametrize(
    "people",
    [
        [["Smith, John C.", "Smith J.C.", "SMITH JC", "J. C. Smith", "John Smith Jr.", "Smith, J"]],
        [["García Márquez, G.", "Gabriel García Márquez", "GARCIA-MARQUEZ G"]],
        [["van der Berg A.", "Anna van der Berg", "VANDERBERG A"]],
        [["Yi-Chung Hu", "Hu, Yichung"], ["Hu, Yi"]],
        [["Ito, Jun", "Jun Ito"], ["Ito, Jiro"], ["Ito, J.", "J. Ito"], ["Ito, K."]],
        [["Wang, Xiao Ming", "Xiao Ming Wang"], ["Wang, Xiao Mei"], ["Wang, X.M."]],
        [["Wang, Xiao Ming", "Wang, Xiao M.", "WANG XM"]],
        [["Smith, J. Robert", "Smith, John Robert"], ["Smith, J. Richard"]],
        [["Owen-Smith, J"], ["Smith, J"]],
        [["Li, Y.=1", "Lee, Yan=1"], ["Li, Y.=2"], ["Li, Y."]],
        [["Ito K.=1", "Ken Ito=A7", "Ito, Ken"]],
    ],
)
def test_who_is_who(people):
    mentions = [(*name.partition("=")[::2], i) for i, names in enumerate(people) for name in names]
    for order in itertools.islice(itertools.permutations(mentions), 0, None, 23):
        names, ids, truth = zip(*order, strict=True)
        codes, found = match_authors(names, ids)
        assert codes.tolist() == pd.factorize(pd.Series(truth))[0].tolist()
        assert len(set(found)) == len(people)


SPELLINGS = [
    "Ito K, 2001, J RIVER RES, V12, P34, DOI 10.1/ICE",
    "https://doi.org/10.1/ice",
    "Ito, K, 2001, J RIVER RES",
    "Ito, K., Wen, L., Ice, snow and rain (2001) Journal of River Research, 12 (3), pp. 34-56",
    "Ito K.; Wen L., Ice, snow and rain, J. River Res., 12, 3, pp. 34-56, (2001)",
    "Ito, Ken, Ice, snow and rain, Journal of River Research, 12, (2001)",
    "[Ito, Ken; Wen, Li]|[ur.1, ur.2]|Journal of River Research|2001|12|3|34-56||pub.1|7",
]


def citing(*lists):
    return ris([paper(f"Paper {i}", references=each) for i, each in enumerate(lists)])


def test_references_match_in_any_style(read):
    papers = read(citing(*([each] for each in SPELLINGS)))
    assert edges(papers, "references") == [list(range(len(SPELLINGS)))]


@pytest.mark.parametrize(
    "references",
    [
        ["Ito K, 2001, ICE, V12, P34", "Ito K, 2001, ICE, V12, P90", "Ito K, 2001, ICE"],
        ["Ito K, 2001, ICE, V1, P3, DOI 10.1/a", "Ito K, 2001, ICE, V1, P3, DOI 10.1/b"],
        ["Ito K, 2001, NATURE", "Ito K, 2001, NAT METHODS", "Ito Y, 2001, NATURE"],
        ["Ito K, 2001, PHYS REV A", "Ito K, 2001, PHYS REV B", "Ito K, 2002, PHYS REV A"],
        ["[Anonymous], 2001, THESIS", "[Anonymous], 2001, THESIS", "[No title captured]"] * 2,
    ],
)
def test_other_works_do_not_match(read, references):
    assert edges(read(citing(*([each] for each in references))), "references") == []


def test_a_reference_to_a_paper_in_the_table_links_the_two(read):
    cited = paper("Ice", year=2001, source="Journal of River Research", volume="12", page="34")
    papers = read(
        ris([cited, paper("Snow", doi="10.1/snow")]),
        citing(["Ito K, 2001, J RIVER RES"], ["Bo C, 1999, X, DOI 10.1/SNOW"]),
        "Title,Work ID,Cites\nA,https://openalex.org/W100001,\nB,W100002,W9|W100001\n",
    )
    assert edges(papers, "citations") == [[0, 2], [1, 3], [4, 5]]
    assert edges(papers, "references") == []


@pytest.fixture
def papers(read):
    def about(topic, number, **fields):
        authors = [(topic.title(), "Ken"), (f"{topic.title()}son", "ABCDEF"[number])]
        return paper(f"On {topic} {number}", authors=authors, **fields)

    wet = [about("rain", i, keywords=[["Wet-land", "*wet land"][i % 2]]) for i in range(4)]
    return read(ris([*wet, *(about("sand", i, doi=f"10.1/{i}", year=1999) for i in range(4))]))


def test_the_hypergraph_says_what_it_took_and_label_weighs_it(papers):
    H, texts = hs.from_bibliography(papers)
    assert H.metadata == {
        "links": {"authors": {"values": 10, "shared": 2}, "keywords": {"values": 1, "shared": 1}},
        "text": ["title"],
    }
    result = hs.label(H, {0: "wet", 4: "dry"}, features=texts)
    assert result.labels.tolist() == ["wet"] * 4 + ["dry"] * 4
    assert set(result.relations.index) == {"authors", "keywords"}
    authors = hs.label_authors(papers, result)
    assert authors["label"].tolist() == [
        "wet" if "Rain" in name else "dry" for name in authors.index
    ]
    assert authors.loc["Rain, K.", "share"] == pytest.approx(result.probabilities["wet"][:4].mean())


def test_other_columns_rows_and_ids(papers):
    some = papers.set_index("key", drop=False).iloc[3:6]
    H, texts = hs.from_bibliography(some, link="year", text=())
    assert H.to_dict() == {"year: 1999": ["10.1/0", "10.1/1"]} and texts is None
    assert hs.from_bibliography(papers[:0])[0].n_nodes == 0
    with pytest.raises(ValueError, match=r"no lists in 'authors'.* read_bibliography"):
        hs.from_bibliography(papers.assign(authors="Ito"))


def test_authors_take_most_of_their_papers_class(papers):
    authors = hs.label_authors(papers, {0: "a", 1: "a", 2: "b", 4: "a", 5: "b"})
    assert authors.iloc[0].tolist() == ["a", pytest.approx(2 / 3), 4]
    assert authors.loc[["Sand, K.", "Rainson, D."], "label"].isna().all()  # a tie, and no label
    with pytest.raises(ValueError, match="find_papers"):
        hs.label_authors(papers, {"10.1/0": "a"})


def test_papers_are_found_by_any_name(read):
    old_key = read(ris([paper()]))["key"][0]
    papers = read(
        ris([paper(doi="10.1/a"), paper("Reply", doi="10.1/b"), paper("Reply", doi="10.1/c")]),
        "@misc{Wen19, title = {Ice}}\n@misc{Wen19, title = {Snow}}\n@misc{Bo20, title = {Hail}}",
    )
    names = [old_key, "https://doi.org/10.1/B", "RIVERS of the north.", "bo20", papers["key"][4]]
    assert hs.find_papers(papers, names).tolist() == [0, 1, 0, 5, 4]
    table = pd.DataFrame({"Title": ["Reply", "Ice", "Rivers of the north"]}, index=[7, 8, 9])
    table["DOI"] = ["10.1/c", None, "10.1/other"]
    assert hs.find_papers(papers, table, strict=False).to_dict() == {7: 2, 8: 3}
    for name, message in (
        ("Reply", "fits 2 .* 10.1/b, 10.1/c"),
        ("Wen19", "fits 2"),
        ("x", "not the"),
    ):
        with pytest.raises(ValueError, match=message):
            hs.find_papers(papers, [name])


def test_real_citations_are_those_that_the_dois_show(shared):
    papers = hs.read_bibliography(shared / "data/vis-papers/table.csv")[:1500]
    citers = papers["references"].explode().reset_index().groupby("references")["index"].agg(set)
    expected = (citers.get(doi, set()) | {row} for row, doi in enumerate(papers["doi"]))
    assert edges(papers, "citations") == sorted(sorted(each) for each in expected if len(each) > 1)


def test_psycinfos_references_link(read):
    cited = paper("Ice", year=2001, source="River Research", volume="12", page="34")
    lists = [
        "Ito, K, & Wen, L (2001). Ice. River Research, 12, 3, 34-56.",
        "Ito, K, & Wen, L (2001). Snow. Lakes, 1, 2-3. http://dx.doi.org/10.1/snow",
        "Ito, K, & Wen, L (2001) Hail. Oslo: Cold Press.",
    ]
    texts = (f"TY  - JOUR\nT1  - P{i}\nM1  - {each}\nER  -\n" for i, each in enumerate(lists))
    papers = read(ris([cited]), "".join(texts), citing(["Ito K, 2001, LAKES, V1, P2"]))
    assert edges(papers, "citations") == [[0, 1]]
    assert edges(papers, "references") == [[2, 4]]


def test_medical_headings_link_whatever_qualifies_them(read):
    keywords = [
        *("COVID-19", "*COVID-19/*prevention & control/virology", "COVID-19/di [Diagnosis]"),
        *("COVID‐19 [*drug therapy, psychology]", "Input", "Input/output"),
    ]
    papers = read(ris([paper(f"P{i}", keywords=[each]) for i, each in enumerate(keywords)]))
    assert edges(papers, "keywords") == [[0, 1, 2, 3]]
