# The engine and translator that the tests run fixes on. `./dev test` installs them into .env/.
name: prunelint-test
channels:
  - conda-forge
dependencies:
  - jinja2=3.1.6
  - python=3.12
  - python-duckdb=1.5.1
  - pytz
  - sqlglot=28.10.1
