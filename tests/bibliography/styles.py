"""Papers written as each vendor would, for tests and benchmarks.

A paper is a dict of title, abstract, year, source, volume, page, doi, keywords, references, and
authors as (surname, given names).
"""

import csv
import io
import re
import textwrap
import unicodedata


def initials(given, mark=""):
    return "".join(part[0] + mark for part in re.findall(r"\w+", given))


def ascii_only(text):
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()


def ris(papers):
    lines = []
    for paper in papers:
        fields = [
            ("TY", "JOUR"),
            ("TI", paper["title"]),
            ("T2", paper["source"]),
            ("VL", paper["volume"]),
            ("SP", paper["page"]),
            ("PY", paper["year"]),
            ("DO", paper["doi"]),
            *(("AU", f"{name}, {initials(given, '.')}") for name, given in paper["authors"]),
            ("AB", paper["abstract"]),
            *(("KW", keyword) for keyword in paper["keywords"]),
            ("N1", paper["references"] and "References: " + ";\n".join(paper["references"])),
        ]
        lines += [f"{tag}  - {value}\n" for tag, value in fields if value] + ["ER  - \n\n"]
    return "".join(lines)


def medline(papers):
    lines = []
    for number, paper in enumerate(papers, 1):
        fields = [
            ("PMID", number),
            ("OWN", "NLM"),
            ("VI", paper["volume"]),
            ("DP", paper["year"] and f"{paper['year']} May"),
            ("TI", paper["title"] + "."),
            ("PG", paper["page"]),
            ("AB", paper["abstract"]),
            *(("FAU", f"{name}, {given}") for name, given in paper["authors"]),
            ("JT", paper["source"].capitalize()),
            *(("OT", keyword) for keyword in paper["keywords"]),
            ("AID", "S0000-0000(00)00000-0 [pii]"),
            ("AID", paper["doi"] and f"{paper['doi']} [doi]"),
            ("SO", f"{paper['source']}. {paper['year']}."),
        ]
        lines += [f"{tag:<4}- {_wrapped(value, 6)}\n" for tag, value in fields if value] + ["\n"]
    return "".join(lines)


def _wrapped(value, indent):
    lines = textwrap.wrap(str(value), 70, break_long_words=False, break_on_hyphens=False)
    return f"\n{' ' * indent}".join(lines)


def _web_of_science_fields(paper, separator):
    names = (ascii_only(f"{name}, {initials(given)}") for name, given in paper["authors"])
    return {
        "PT": "J",
        "AU": separator.join(names),
        "TI": ascii_only(paper["title"].replace("–", "-")).upper().replace(": ", " - "),
        "SO": paper["source"].upper(),
        "DE": "; ".join(paper["keywords"]),
        "AB": paper["abstract"],
        "CR": separator.join(paper["references"]),
        "PY": paper["year"],
        "VL": paper["volume"],
        "BP": paper["page"],
        "DI": paper["doi"].upper(),
    }


def web_of_science(papers):
    lines = ["FN Clarivate Analytics Web of Science\nVR 1.0\n"]
    for paper in papers:
        for tag, value in _web_of_science_fields(paper, "\n   ").items():
            if value:
                lines.append(f"{tag} {value if tag in ('AU', 'CR') else _wrapped(value, 3)}\n")
        lines.append("ER\n\n")
    return "".join(lines) + "EF"


def web_of_science_tabs(papers):
    rows = [_web_of_science_fields(paper, "; ") for paper in papers]
    lines = ["\t".join(map(str, row.values())) + "\t\r\n" for row in rows]
    return "\t".join(rows[0]) + "\r\n" + "".join(lines)


def bibtex(papers):
    entries = []
    for paper in papers:
        fields = {
            "author": " and ".join(f"{given} {name}" for name, given in paper["authors"]),
            "title": re.sub(r"\b([A-Z]{2,})", r"{\1}", paper["title"]),
            "journal": paper["source"],
            "pages": paper["page"],
            "keywords": "; ".join(paper["keywords"]),
            **{name: paper[name] for name in ("abstract", "year", "volume", "doi")},
        }
        body = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        entries.append("@article{same,\n" + re.sub(r"([&%])", r"\\\1", body) + "}\n")
    return "".join(entries)


def table(header, name, separator, above="", doi="{}", **constants):
    """A writer of CSV. The header names the columns of these fields, in their order."""
    order = "title", "abstract", "year", "source", "volume", "page", "doi", "authors", "keywords"

    def write(papers):
        file = io.StringIO()
        writer = csv.writer(file)
        writer.writerow([*header.split(","), *constants])
        for paper in papers:
            cells = paper | {
                "doi": paper["doi"] and doi.format(paper["doi"]),
                "authors": separator.join(name(*author) for author in paper["authors"]),
                "keywords": separator.join(paper["keywords"]),
            }
            writer.writerow([*map(cells.get, order), *constants.values()])
        return above + file.getvalue()

    return write


def _natural(name, given):
    return f"{given} {name}"


def _inverted(name, given):
    return f"{name}, {given}"


# By the name of the format that each must be recognised as, and a remark.
STYLES = {
    "RIS": ris,
    "MEDLINE": medline,
    "Web of Science plain text": web_of_science,
    "Web of Science tab-delimited": web_of_science_tabs,
    "Web of Science Excel (as CSV)": table(
        "Article Title,Abstract,Publication Year,Source Title,Volume,Start Page,DOI,"
        "Author Full Names,Author Keywords",
        _inverted,
        "; ",
    ),
    "BibTeX": bibtex,
    "Scopus CSV": table(
        "Title,Abstract,Year,Source title,Volume,Page start,DOI,Authors,Author Keywords",
        lambda name, given: f"{name} {initials(given, '.')}",
        "; ",
        EID="",
    ),
    "OpenAlex CSV (old names)": table(
        "display_name,abstract,publication_year,primary_location.source.display_name,biblio.volume,"
        "biblio.first_page,doi,authorships.author.display_name,keywords.display_name",
        _natural,
        "|",
        doi="https://doi.org/{}",
    ),
    "OpenAlex CSV": table(
        "Title,Abstract,Year,Source,Volume,First page,DOI,Author,Keyword",
        _natural,
        "|",
        doi="https://doi.org/{}",
        **{"Author IDs": "", "Source IDs": ""},
    ),
    "Lens CSV": table(
        "Title,Abstract,Publication Year,Source Title,Volume,Start Page,DOI,Author/s,Keywords",
        _natural,
        "; ",
    ),
    "Dimensions CSV": table(
        "Title,Abstract,PubYear,Source title,Volume,Pagination,DOI,Authors,MeSH terms",
        _inverted,
        "; ",
        above='"About the data: Exported on Jan 1, 2024. Criteria: ""rivers"" in full data."\n',
    ),
    "IEEE Xplore CSV": table(
        "Document Title,Abstract,Publication Year,Publication Title,Volume,Start Page,DOI,Authors,"
        "Author Keywords",
        lambda name, given: f"{initials(given, '. ')}{name}",
        ";",
    ),
    "Zotero CSV": table(
        "Title,Abstract Note,Publication Year,Publication Title,Volume,Pages,DOI,Author,"
        "Manual Tags",
        _inverted,
        "; ",
        **{"Key": "", "Item Type": "journalArticle"},
    ),
}


def from_web_of_science_bibtex(table):
    """The papers of a real export, as `read_table` gives it."""
    for row in table.fillna("").to_dict("records"):
        names = [name.partition(", ") for name in row["author"].split("; ")]
        yield {
            "title": row["title"],
            "abstract": re.sub(r"[{}\\]", "", row["abstract"]),
            "year": row["year"],
            "source": row["journal"] or row["booktitle"],
            "volume": row["volume"],
            "page": row["pages"].partition("-")[0],
            "doi": row["doi"],
            "authors": [(name, given) for name, _, given in names],
            "keywords": [],
            "references": [],
            "id": row["unique-id"],
        }


def paper(title="Rivers of the north", **fields):
    """An invented paper."""
    blank = {"abstract": "", "source": "", "volume": "", "page": "", "doi": "", "year": 2020}
    lists = {"authors": [("Ito", "Ken")], "keywords": [], "references": []}
    return {"title": title} | blank | lists | fields
