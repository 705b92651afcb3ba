# `./dev lint` installs these into .env/.
name: prunelint-lint
channels:
  - conda-forge
dependencies:
  - actionlint=1.7.12
  - biome=2.4.10
  - clang-tools=22.1.0
  - clangxx=22.1.0
  - libcxx-devel=22.1.0
  - mypy=2.3.0
  - ruff=0.16.9
  - selene=0.29.0
  - shellcheck=0.11.0
  - typescript=5.9.3
