name: dbt_bigquery
config-version: 2
macro-paths: [macros]
