"""``python -m hypergraph_ssl`` is the ``hypergraph-ssl`` command."""

from hypergraph_ssl.cli import main

if __name__ == "__main__":
    main(prog_name="hypergraph-ssl")
