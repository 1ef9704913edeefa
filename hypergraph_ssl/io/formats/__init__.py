"""The hypergraph file formats behind `read` and `write`.

Each name in `files.FORMATS` is a module here, with these functions:

``read(path, encoding)``
    The hypergraph in a file. Formats of delimited text also take ``separator``.
``dump(hypergraph, path, lossy)``
    The bytes of a file, if the format is written. The path only chooses among its variants.
    The hypergraph may be directed; see `losses` for what a format cannot hold.

The formats share the other modules: `errors`, `headings`, `integers` and `lines`.
"""
