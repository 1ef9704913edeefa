import pytest

import hypergraph_ssl as hs


@pytest.fixture
def read(tmp_path):
    """Reads texts as the files 0.txt, 1.txt and so on."""

    def read(*texts, **options):
        paths = [tmp_path / f"{number}.txt" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text.encode())
        return hs.read_bibliography(*paths, **options)

    return read
