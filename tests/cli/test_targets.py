import os

import pytest

from hypergraph_ssl.cli.targets import check_target


def test_an_input_is_recognised_under_any_name(tmp_path):
    (source := tmp_path / "x-nverts.txt").write_text("1")
    (tmp_path / "x-simplices.txt").write_text("1")
    os.link(source, tmp_path / "hard.csv")
    (tmp_path / "soft.csv").symlink_to(source)
    for name in "x-nverts.txt", "x-simplices.txt", "hard.csv", "soft.csv":
        for given in source, tmp_path:
            with pytest.raises(ValueError, match="never overwritten"):
                check_target(tmp_path / name, [given])
