# The engines and tools that the tests compare prunelint with. `./dev test` installs them into .env/.
name: prunelint-test
channels:
  - conda-forge
dependencies:
  - jinja2=3.1.6
  - jsonschema=4.26.0
  - nodejs=22
  - nvim=0.12.2
  - pip
  - pre-commit=4.7.0
  - python=3.12
  - python-duckdb=1.5.1
  - pytz
  - sqlglot=28.10.1
