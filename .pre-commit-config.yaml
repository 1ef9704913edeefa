# Needs an active environment with `pip install -e ".[dev]"`.
default_install_hook_types: [pre-commit, pre-push]
repos:
  - repo: local
    hooks:
      - id: lint
        name: ruff, mypy and the import layers
        entry: .ci/lint
        language: system
        pass_filenames: false
        stages: [pre-commit]
      - id: ci
        name: all checks
        entry: .ci/run
        language: system
        pass_filenames: false
        always_run: true
        stages: [pre-push]
