"""Check the docstring and the annotations of every public function, class and method.

Arguments limit the check to the names that start with them, such as ``hypergraph_ssl.core``.
"""

import inspect
import re
import sys

from numpydoc.validate import validate

import hypergraph_ssl

# numpydoc's codes for a missing or malformed summary, section, parameter or return value.
ENFORCED = ("GL06", "GL07", "GL08", "SS01", "PR", "RT01", "RT02", "RT03", "SA02", "SA04", "YD01")
MAX_SHARE_OF_ANY = 0.05


def public_objects(module):
    """The import path and the value of each public name, and of each class's own methods."""
    for name in module.__all__:
        value = getattr(module, name)
        if inspect.ismodule(value):
            yield from public_objects(value)
        elif inspect.isclass(value) or inspect.isfunction(value):
            path = f"{value.__module__}.{value.__qualname__}"
            yield path, value
            for member, method in inspect.getmembers(value, inspect.isroutine):
                is_ours = (getattr(method, "__module__", "") or "").startswith("hypergraph_ssl")
                inherits_docstring = method.__doc__ is None and inspect.getdoc(method)
                is_public = member in vars(value) and not member.startswith("_")
                if is_ours and is_public and not inherits_docstring:
                    yield f"{path}.{member}", method


def annotations(value):
    """The annotation of each parameter, as text."""
    try:
        parameters = inspect.signature(value).parameters
    except ValueError:  # an exception class
        return []
    return [str(each.annotation) for name, each in parameters.items() if name != "self"]


def main(prefixes):
    faults, types = [], []
    for path, value in public_objects(hypergraph_ssl):
        if path.startswith(prefixes):
            errors = validate(path)["errors"]
            faults += [
                f"{path}: {code} {text}" for code, text in errors if code.startswith(ENFORCED)
            ]
            types += [(path, text) for text in annotations(value)]
    vague = [path for path, text in types if re.fullmatch(r"(typing\.)?Any( \| None)?", text)]
    if len(vague) > MAX_SHARE_OF_ANY * len(types):
        faults += [f"{path}: a parameter is typed Any" for path in vague]
    print(*faults, f"{len(vague)} of {len(types)} public parameters are typed Any.", sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(tuple(sys.argv[1:]) or ("hypergraph_ssl",)))
