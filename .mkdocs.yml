site_name: hypergraph_ssl
theme: readthedocs
validation:
  omitted_files: warn
  anchors: warn
markdown_extensions: [tables, toc]
hooks: [.ci/reference.py]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: numpy
            docstring_options: {warn_unknown_params: false}
            inherited_members: true
            show_source: false
            show_bases: false
            show_root_heading: true
            show_root_full_path: false
            heading_level: 3
nav:
  - index.md
  - hypergraphs.md
  - directed.md
  - labelling.md
  - screening.md
  - multilabel.md
  - features.md
  - auto.md
  - methods.md
  - bibliographies.md
  - report.md
  - commands.md
  - points.md
  - energies.md
  - solver.md
  - regression.md
  - clustering.md
  - analysis.md
  - pictures.md
  - formats.md
  - datasets.md
  - switching.md
  - benchmarks.md
  - paper.md
  - architecture.md
  - changelog.md
  - reference.md
