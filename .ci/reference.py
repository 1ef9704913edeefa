"""A mkdocs hook that lists every public name on the reference page."""

import inspect

import hypergraph_ssl


def entries(module):
    """Each name's docstring, from where it is defined; submodules come last."""
    members = {name: getattr(module, name) for name in sorted(module.__all__, key=str.lower)}
    for name, member in members.items():
        if not inspect.ismodule(member):
            yield f"::: {member.__module__}.{name}"
    for name, member in members.items():
        if inspect.ismodule(member):
            yield f"## hs.{name}\n\n{inspect.getdoc(member)}"
            yield from entries(member)


def on_page_markdown(markdown, page, **_):
    if page.file.src_uri == "reference.md":
        return "\n\n".join([markdown, "## hs", *entries(hypergraph_ssl)])
    return markdown
