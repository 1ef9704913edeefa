"""Where `cli.inputs` still imports `TableError` from. Delete this once it imports from `errors`."""

from hypergraph_ssl.io.formats.errors import TableError

__all__ = ["TableError"]
