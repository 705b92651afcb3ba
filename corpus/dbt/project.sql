-- file: dbt_project.yml
name: bikes
models:
  bikes:
    m: {+materialized: incremental}
-- file: models/rides.sql
{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by={'field': 'day'}) }}
select id, day, began from raw.rides where day = current_date()

-- case: an-append-of-the-rows-of-one-kind
select id from raw.inbox {% if is_incremental() %} where not is_test and status = 'paid' {% endif %}
-- expect: overlapping-append

-- case: an-append-of-the-rows-that-wait
select id from raw.inbox {% if is_incremental() %} where not is_test and status = 'pending' {% endif %}
-- expect: nothing

-- case: an-append-of-the-rows-that-are-not-marked
select id from raw.inbox {% if is_incremental() %} where not is_processed {% endif %}
-- expect: nothing

-- case: a-model-read-whole
select id from {{ ref('rides') }}
-- expect: overlapping-append, unbounded-source
-- at: models/m.sql:1

-- case: a-filter-through-a-view-and-an-ephemeral-model
select id from {{ ref('outer') }} where ride_day = current_date()
-- file: models/outer.sql
{{ config(materialized='ephemeral') }} select * from {{ ref('bikes', 'inner') }}
-- file: models/inner.sql
select id, day as ride_day, began from {{ ref('rides') }}
-- expect: nothing
-- verdict: {{target.schema}}.rides pruned

-- case: a-filter-on-another-column-through-a-view
select id
from {{ ref('inner') }} where date(began) = current_date()
-- file: models/inner.sql
select id, day as ride_day, began from {{ ref('rides') }}
-- expect: unbounded-source
-- at: models/m.sql:2

-- case: a-view-with-an-unknown-condition-proves-nothing
select id from {{ ref('inner') }}
-- file: models/inner.sql
select * from {{ ref('rides') }} {% if target.name != 'prod' %} limit 9 {% else %} where day = current_date() {% endif %}
-- expect: nothing

-- case: views-that-read-each-other
select id from {{ ref('a') }}
-- file: models/a.sql
select * from {{ ref('b') }}
-- file: models/b.sql
select * from {{ ref('a') }}
-- expect: nothing

-- case: a-table-of-all-history
select id from {{ ref('copy') }}
-- file: models/copy.sql
{{ config(materialized='table', partition_by={'field': 'day'}) }} select * from raw.rides
-- expect: overlapping-append
-- note: unbounded-source

-- case: a-table-of-one-runs-rows
select id from {{ ref('copy') }}
-- file: models/copy.sql
{{ config(materialized='table', partition_by={'field': 'day'}) }} select * from raw.rides where day = current_date()
-- expect: nothing

-- case: the-latest-version
select id from {{ ref('trips') }}
-- file: models/trips_v1.sql
select 1 as id
-- file: models/trips_v2.sql
select * from {{ ref('rides') }}
-- file: models/trips.yml
models: [{name: trips, latest_version: 2, versions: [{v: 1}, {v: 2}]}]
-- expect: overlapping-append, unbounded-source

-- case: an-older-version
select id from {{ ref('trips', v=1) }}
-- file: models/trips_v1.sql
select 1 as id
-- file: models/trips_v2.sql
select * from {{ ref('rides') }}
-- file: models/trips.yml
models: [{name: trips, latest_version: 2, versions: [{v: 1}, {v: 2}]}]
-- expect: nothing

-- case: a-layout-in-a-sources-meta
select id from {{ source('raw', 'pings') }} where id > 0
-- file: models/sources.yml
sources:
  - name: raw
    tables:
      - name: pings
        config:
          meta:
            prunelint: {partition_by: DATE(seen_at), require_partition_filter: true}
-- expect: overlapping-append, partition-filter-required, unbounded-source

-- case: a-layout-in-a-sources-meta-that-is-met
select id from {{ source('raw', 'pings') }} where date(seen_at) = current_date()
-- file: models/sources.yml
sources:
  - name: raw
    tables:
      - name: pings
        meta: {partition_by: {field: seen_at, data_type: timestamp}, require_partition_filter: true}
-- expect: nothing
-- verdict: raw.pings pruned

-- case: a-layout-that-cannot-be-read
select id from {{ source('raw', 'pings') }}
-- file: models/sources.yml
sources:
  - name: raw
    tables:
      - name: pings
        meta: {prunelint: {late_data: soon}}
-- flags: --ignore overlapping-append
-- expect: syntax-error
-- at: models/sources.yml:5

-- case: the-configuration-speaks-of-a-model
-- config: [tables."marts.rides"]
-- config: full_scan = "small"
select id from {{ ref('rides') }}
-- expect: overlapping-append

-- case: a-packages-macro-and-its-dispatch
select id from {{ ref('rides') }} where {{ tools.recent('day', days=1) }}
-- file: dbt_packages/tools/dbt_project.yml
name: tools
-- file: dbt_packages/tools/macros/recent.sql
{% macro recent(column) %}{{ return(adapter.dispatch('recent', 'tools')(column, **kwargs)) }}{% endmacro %}
{% macro default__recent(column, days) %}true{% endmacro %}
{% macro bigquery__recent(column, days) %}{{ column }} = current_date() - {{ days }}{% endmacro %}
-- file: dbt_packages/tools/models/wasteful.sql
{{ config(materialized='incremental') }} select * from {{ ref('rides') }}
-- file: target/run/bikes/models/m.sql
delete from d.m where date(began) = ended
-- expect: nothing
-- verdict: {{target.schema}}.rides pruned

-- case: the-project-overrides-a-packages-macro
select id from {{ ref('rides') }} where {{ tools.recent() }}
-- file: dbt_packages/tools/dbt_project.yml
name: tools
-- file: dbt_packages/tools/macros/recent.sql
{% macro recent() %}{{ return(adapter.dispatch('recent', 'tools')()) }}{% endmacro %}
{% macro bigquery__recent() %}day = current_date(){% endmacro %}
-- file: macros/recent.sql
{% macro default__recent() %}id > 0{% endmacro %}
-- expect: overlapping-append, unbounded-source

-- case: dbts-date-macros
select id from {{ ref('rides') }} where day = date({{ dbt.dateadd('day', -1, dbt.current_timestamp()) }})
-- expect: nothing
-- verdict: {{target.schema}}.rides pruned

-- case: missing-macros-in-the-select-list
{{ config(unique_key='id', partition_by={'field': 'day'}) }}
select {{ tools.key(['a']) }} as id, day {{ tools.more_columns() }}
from raw.rides where day >= current_date() - 3
-- expect: unbounded-merge

-- case: a-missing-macro-for-a-clause
{{ config(unique_key='id', partition_by={'field': 'day'}) }}
select id, day from {{ ref('rides') }} {{ tools.incremental_filter() }}
-- expect: unbounded-merge
-- fix: manual
-- verdict: {{target.schema}}.rides unknown

-- case: a-missing-macro-that-may-set-config
{{ config(unique_key='id', partition_by={'field': 'day'}) }}
{{ tools.usual_config() }}
select id, day from raw.rides
-- expect: nothing
-- verdict: {{target.schema}}.m unknown

-- case: an-unset-var
select id from {{ ref('rides') }} where day = {{ var('day') }}
-- expect: nothing
-- verdict: {{target.schema}}.rides pruned

-- case: columns-from-the-warehouse
{% set names = [] %}
{% for column in adapter.get_columns_in_relation(ref('rides')) %}
  {% if column.name != 'secret' %}{% do names.append(column.name) %}{% endif %}
{% endfor %}
select {{ names | join(', ') }} from {{ ref('rides') }}
-- expect: unbounded-source
-- no note: not-analyzed

-- case: a-filter-for-one-target
select id from {{ ref('rides') }} {% if target.name == 'prod' %} where day = current_date() {% endif %}
-- expect: nothing
-- says: when `target.name == 'prod'` is false

-- case: a-filter-for-another-target
-- flags: --target dev
select id from {{ ref('rides') }} {% if target.name == 'prod' %} where day = current_date() {% endif %}
-- expect: overlapping-append, unbounded-source

-- case: a-way-that-raises-is-not-taken
select id from {{ ref('rides') }}
{% if var('day') %} where day = {{ var('day') }} {% else %}{{ exceptions.raise_compiler_error('no day') }}{% endif %}
-- expect: nothing
-- no note: unbounded-source

-- case: broken-sql
{{ config(unique_key='id', partition_by={'field': 'day'}) }}
select id, day
from raw.rides where where
-- expect: syntax-error, unbounded-merge
-- at: models/m.sql:3

-- case: broken-jinja-beside-a-good-model
select id from {{ ref('rides') }}
-- file: models/broken.sql
select 1
{% if %}
-- flags: --ignore overlapping-append
-- expect: syntax-error, unbounded-source
-- at: models/broken.sql:2

-- case: a-broken-macro
select id from {{ ref('rides') }}
-- file: macros/broken.sql

{% macro broken( %}{% endmacro %}
-- flags: --ignore overlapping-append
-- expect: syntax-error, unbounded-source
-- at: macros/broken.sql:2

-- case: broken-yaml-beside-a-good-model
select id from {{ ref('rides') }}
-- file: models/schema.yml
models:
  - name: other
   description: x
-- flags: --ignore overlapping-append
-- expect: syntax-error, unbounded-source
-- at: models/schema.yml:3

-- case: broken-yaml-that-may-hold-the-bound
{{ config(unique_key='id', partition_by={'field': 'day'}) }}
select id, day from raw.rides
-- file: models/schema.yml
models:
  - name: m
    config: {incremental_predicates: ["DBT_INTERNAL_DEST.day = current_date()"
-- expect: syntax-error

-- case: a-url-in-a-flow-map
select 1
-- file: models/schema.yml
unit_tests: [{name: pages, rows: [{url: https://example.com/a?b=c, n: 1}]}]
-- expect: nothing

-- case: a-script-beside-the-models
select 1
-- file: scripts/purge.sql
delete from raw.rides where date(began) = ended
-- expect: wrapped-partition-column

-- case: a-project-for-another-warehouse
select id::int from {{ ref('rides') }}
-- file: target/manifest.json
{"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json", "adapter_type": "snowflake"}}
-- expect: nothing
-- says: this dbt project is for `snowflake`

-- case: what-dbt-ignores
select 1
-- file: .dbtignore
models/old/
-- file: models/old/m.sql
select from from
-- expect: nothing

-- case: a-suppression-in-the-sql-of-a-hook
{{ config(materialized='incremental', partition_by={'field': 'day'}, post_hook="""
  -- prunelint: ignore unbounded-delete
  delete from {{ this }} where id = 1
""") }}
select 1 as id, current_date() as day
-- expect: nothing
-- no note: unused-suppression

-- case: dml-at-the-end-of-a-run
select 1
-- file: dbt_project.yml
name: bikes
on-run-end: ["delete from {{ ref('rides') }} where id = 7"]
-- expect: unbounded-delete
-- at: dbt_project.yml:2

-- case: a-typo-in-a-model-that-may-be-off
{% if not var('wanted') %}{{ config(enabled=false) }}{% endif %}
select select cast(null as {{ missing.type_string() }}) as id
-- expect: syntax-error

-- case: a-typo-in-one-branch-only
{{ config(materialized='table') }} select {% if var('wanted') %}select{% endif %} 1 as id
-- expect: nothing
-- note: not-analyzed
