# The engines and tools that the tests compare prunelint with. `./dev test` installs them into .env/.
name: prunelint-test
channels:
  - conda-forge
dependencies:
  - jinja2=3.1.6
  - nodejs=22
  - python=3.12
  - python-duckdb=1.5.1
  - pytz
  - sqlglot=28.10.1
