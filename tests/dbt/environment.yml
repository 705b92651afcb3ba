# dbt-core needs an older Python than the other tests do. `./dev test` installs this into .env/.
name: prunelint-dbt
channels:
  - conda-forge
dependencies:
  - dbt-core=1.11.7
  - python=3.10
  - python-duckdb=1.5.1
  - sqlglot=28.10.1
