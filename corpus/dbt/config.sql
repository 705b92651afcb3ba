-- file: dbt_project.yml
name: bikes
profile: bikes
vars: {days: 3, run_day: '2000-01-01'}
models:
  bikes:
    +materialized: incremental
    +unique_key: id
    +partition_by: {field: day}
    open:
      +incremental_predicates: ["DBT_INTERNAL_DEST.is_open"]
    listed:
      +cluster_by: id  # a comment
    queried:
      +incremental_predicates: ["DBT_INTERNAL_DEST.day >= current_date() - {{ var('days', 1) }}"]
-- file: profiles.yml
bikes: {target: dev, outputs: {dev: {type: bigquery, project: p, dataset: d}}}

-- case: a-model-with-no-config-of-its-own
select id, day from raw.rides where day >= current_date() - {{ var('days') }}
-- expect: unbounded-merge
-- fixed: {{ config(incremental_predicates=["DBT_INTERNAL_DEST.day >= current_date() - " ~ var('days')]) }}
-- kept: dbt_project.yml

-- case: inherited-predicates-are-repeated
{{ config(materialized='view') }} select 1
-- file: models/open/rides.sql
{{ config(
    tags = ['daily'],
) }}
select id, day from raw.rides where day >= current_date() - 3
-- expect: unbounded-merge
-- at: models/open/rides.sql:1
-- fixed: tags = ['daily'],\n    incremental_predicates = [\n        "DBT_INTERNAL_DEST.is_open",\n        "DBT_INTERNAL_DEST.day >= current_date() - 3"\n    ],\n) }}
-- kept: dbt_project.yml

-- case: an-entry-of-its-own-in-the-project-file
{{ config(materialized='view') }} select 1
-- file: models/listed.sql
select id, day from raw.rides where day >= current_date() - 3
-- expect: unbounded-merge
-- fixed: +cluster_by: id  # a comment\n      +incremental_predicates:\n        - "DBT_INTERNAL_DEST.day >= current_date() - 3"\n
-- kept: models/listed.sql

-- case: the-project-file-cannot-hold-a-var
{{ config(materialized='view') }} select 1
-- file: models/listed.sql
select id, day from raw.rides where day >= current_date() - {{ var('days') }}
-- expect: unbounded-merge
-- kept: dbt_project.yml

-- case: the-project-file-does-not-see-its-own-vars
{{ config(materialized='view') }} select 1
-- file: models/queried/rides.sql
select id, day from raw.rides where day >= current_date() - {{ var('days') }}
-- expect: bound-narrower-than-source
-- at: dbt_project.yml:14
-- kept: dbt_project.yml

-- case: the-project-file-sees-the-command-line
-- flags: --vars {"days":5}
{{ config(materialized='view') }} select 1
-- file: models/queried/rides.sql
select id, day from raw.rides where day >= current_date() - {{ var('days') }}
-- expect: nothing

-- case: a-property-file
select id, day from raw.rides where day >= current_date() - {{ var('days') }}
-- file: models/schema.yml
models:
  - name: m
    config:
      unique_key: id
    columns: [{name: id}]
-- expect: unbounded-merge
-- fixed: unique_key: id\n      incremental_predicates:\n        - "DBT_INTERNAL_DEST.day >= current_date() - {{ var('days') }}"\n    columns
-- kept: models/m.sql

-- case: a-list-in-a-property-file
select id, day from raw.rides where day >= current_date() - 3
-- file: models/schema.yml
models:
  - name: m
    config:
      incremental_predicates:
      - DBT_INTERNAL_DEST.is_open # why
-- expect: unbounded-merge
-- fixed: is_open # why\n      - "DBT_INTERNAL_DEST.day >= current_date() - 3"\n

-- case: a-flow-map-in-a-property-file
select id, day from raw.rides where day >= current_date() - 3
-- file: models/schema.yml
models: [{name: m, config: {unique_key: id}}]
-- expect: unbounded-merge
-- fixed: config: {incremental_predicates: ["DBT_INTERNAL_DEST.day >= current_date() - 3"], unique_key: id}

-- case: an-anchor-is-not-edited
select id, day from raw.rides where day >= current_date() - 3
-- file: models/schema.yml
models:
  - name: m
    config: &shared
      incremental_predicates: [DBT_INTERNAL_DEST.is_open]
  - name: other
    config: *shared
-- expect: unbounded-merge
-- fixed: config(incremental_predicates=["DBT_INTERNAL_DEST.is_open", "DBT_INTERNAL_DEST.day >= current_date() - 3"])
-- kept: models/schema.yml

-- case: a-merge-key-gives-the-bound
select id, day from raw.rides where day >= current_date() - 3
-- file: models/schema.yml
defaults: &recent
  incremental_predicates: ["DBT_INTERNAL_DEST.day >= current_date() - {{ var('days') }}"]
models:
  - name: m
    config:
      <<: *recent
      unique_key: id
-- expect: nothing

-- case: a-list-that-a-merge-key-gives-is-repeated
select id, day from raw.rides where day >= current_date() - 3
-- file: models/schema.yml
defaults: &open
  incremental_predicates: [DBT_INTERNAL_DEST.is_open]
models:
  - name: m
    config:
      <<: *open
      unique_key: id
-- expect: unbounded-merge
-- fixed: unique_key: id\n      incremental_predicates:\n        - "DBT_INTERNAL_DEST.is_open"\n        - "DBT

-- case: the-model-beats-its-property-file
{{ config(incremental_predicates=[]) }}
select id, day from raw.rides where day >= current_date() - 3
-- file: models/schema.yml
models: [{name: m, config: {incremental_predicates: ["DBT_INTERNAL_DEST.day >= current_date() - 3"]}}]
-- expect: unbounded-merge
-- kept: models/schema.yml

-- case: none-clears-the-partitioning
{{ config(partition_by=none) }}
select id, day from raw.rides
-- expect: nothing
-- note: unpartitioned-target

-- case: config-in-comments
/* {{ config(incremental_predicates=['DBT_INTERNAL_DEST.day >= current_date() - 3']) }} */
{# {{ config(incremental_predicates=[]) }} #}
select id, day from raw.rides where day >= current_date() - 3
-- expect: nothing

-- case: config-as-a-dict
{{ config({"unique_key": "id"}) }}
select id, day from raw.rides where day >= current_date() - 3
-- expect: unbounded-merge
-- fixed: {"unique_key": "id", "incremental_predicates": ["DBT_INTERNAL_DEST.day >= current_date() - 3"]}

-- case: config-spread-from-a-dict
{% set settings = {'unique_key': 'id'} %}
{{ config(**settings) }}
select id, day from raw.rides where day >= current_date() - 3
-- expect: unbounded-merge
-- fixed: config(incremental_predicates=["DBT_INTERNAL_DEST.day >= current_date() - 3"], **settings)

-- case: a-list-in-a-spread-dict
{% set settings = {'incremental_predicates': ['DBT_INTERNAL_DEST.is_open']} %}
{{ config(meta=settings, **settings) }}
select id, day from raw.rides where day >= current_date() - 3
-- expect: unbounded-merge
-- fixed: **settings) }}\n{{ config(incremental_predicates=["DBT_INTERNAL_DEST.is_open", "DBT

-- case: config-that-a-macro-sets
{{ usual_config() }}
select id, day from raw.rides where day >= current_date() - 3
-- file: macros/usual.sql
{% macro usual_config() %}{{ config(unique_key='id', incremental_predicates=open_rows()) }}{% endmacro %}
{% macro open_rows() %}{{ return(['DBT_INTERNAL_DEST.is_open']) }}{% endmacro %}
-- expect: unbounded-merge
-- fixed: {{ usual_config() }}\n{{ config(incremental_predicates=["DBT_INTERNAL_DEST.is_open", "DBT
-- kept: macros/usual.sql

-- case: a-list-that-a-macro-returns
{{ config(incremental_predicates=open_rows()) }}
select id, day from raw.rides where day >= current_date() - 3
-- file: macros/usual.sql
{% macro open_rows() %}{{ return(['DBT_INTERNAL_DEST.is_open']) }}{% endmacro %}
-- expect: unbounded-merge
-- fixed: open_rows() + ["DBT_INTERNAL_DEST.day >= current_date() - 3"]

-- case: a-run-date-stays-a-var
select id, day from raw.rides where day = '{{ var("run_day") }}'
-- expect: unbounded-merge
-- fixed: "DBT_INTERNAL_DEST.day = '" ~ var('run_day') ~ "'"

-- case: a-run-dates-default-is-no-narrow-bound
{{ config(incremental_predicates=["DBT_INTERNAL_DEST.day >= '" ~ var('run_day') ~ "'"]) }}
select id, day from raw.rides where day >= '1999-01-01'
-- expect: nothing

-- case: the-time-of-the-run-cannot-go-into-config
{{ config(unique_key=['id', 'day']) }}
select id, day from raw.rides where day >= '{{ run_started_at.strftime("%Y-%m-%d") }}'
-- expect: nothing
-- note: join-only-bound
-- fix: unsafe
-- fixed: incremental_predicates=['prunelint_batch_bound']

-- case: a-window-that-a-condition-picks
{{ config(unique_key=['id', 'day']) }}
select id, day from raw.rides
{% if target.name == 'dev' %} where day >= current_date() - 3 {% endif %}
-- expect: nothing
-- note: join-only-bound
-- fix: unsafe
-- fixed: incremental_predicates=['prunelint_batch_bound']

-- case: a-lookback-that-a-condition-picks
{{ config(unique_key=['id', 'day']) }}
{% set days = 3 if target.name == 'dev' else 30 %}
select id, day from raw.rides where day >= current_date() - {{ days }}
-- expect: nothing
-- note: join-only-bound
-- fix: unsafe
-- fixed: incremental_predicates=['prunelint_batch_bound']

-- case: a-condition-that-may-add-rows
{{ config(unique_key=['id', 'day']) }}
select id, day from raw.rides where day >= current_date() - 3
{% if var('backfill', false) %} union all select id, day from raw.old_rides {% endif %}
-- expect: nothing
-- note: join-only-bound
-- fix: unsafe

-- case: a-wrapper-in-a-predicate
{{ config(incremental_predicates=["DBT_INTERNAL_DEST.is_open and cast(DBT_INTERNAL_DEST.day as string) >= '2026-01-01'"]) }}
select id, day from raw.rides where day >= '2026-01-01'
-- expect: wrapped-partition-column
-- fixed: "DBT_INTERNAL_DEST.is_open and DBT_INTERNAL_DEST.day >= date '2026-01-01'"

-- case: a-strategy-that-bigquery-lacks
{{ config(incremental_strategy='delete+insert') }}
select id, day from raw.rides
-- expect: invalid-incremental-config

-- case: predicates-as-a-string
{{ config(incremental_predicates="DBT_INTERNAL_DEST.day >= current_date() - 3") }}
select id, day from raw.rides where day >= current_date() - 3
-- expect: invalid-incremental-config
-- fixed: =["DBT_INTERNAL_DEST.day >= current_date() - 3"])

-- case: partitioning-as-a-string
{{ config(partition_by='day') }}
select id, day from raw.rides
-- expect: invalid-incremental-config

-- case: keys-in-one-string
{{ config(unique_key='id, day') }}
select id, day from raw.rides
-- expect: invalid-incremental-config

-- case: microbatch-without-its-granularity
{{ config(incremental_strategy='microbatch', event_time='day', batch_size='day') }}
select id, day from raw.rides
-- expect: invalid-incremental-config

-- case: braces-in-a-predicate
{{ config(incremental_predicates=["DBT_INTERNAL_DEST.day >= '{{ var(\"run_day\") }}'"]) }}
select id, day from raw.rides
-- expect: invalid-incremental-config

-- case: max-partition-under-merge
{{ config(unique_key=[]) }}
select id, day from raw.rides
where day > _dbt_max_partition
-- expect: invalid-incremental-config
-- at: models/m.sql:3

-- case: max-partition-in-a-comment
{{ config(unique_key=[]) }}
select id, day from raw.rides where day = current_date() /* not _dbt_max_partition */
-- expect: nothing

-- case: max-partition-in-a-staged-body
{{ config(unique_key=[], on_schema_change='fail') }}
select id, day from raw.rides {% if is_incremental() %} where day > _dbt_max_partition {% endif %}
-- expect: nothing

-- case: max-partition-in-a-predicate
{{ config(on_schema_change='fail', incremental_predicates=['DBT_INTERNAL_DEST.day >= _dbt_max_partition']) }}
select id, day from raw.rides where day >= _dbt_max_partition
-- expect: invalid-incremental-config

-- case: max-partition-is-never-proposed-for-a-predicate
{{ config(on_schema_change='fail') }}
select id, day from raw.rides {% if is_incremental() %} where day >= _dbt_max_partition {% endif %}
-- expect: unbounded-merge
-- fix: unsafe
-- fixed: incremental_predicates=['prunelint_batch_bound']

-- case: predicates-hide-the-other-list
{{ config(predicates=['DBT_INTERNAL_DEST.is_open'], incremental_predicates=['DBT_INTERNAL_DEST.day >= current_date() - 3']) }}
select id, day from raw.rides where day >= current_date() - 3
-- expect: ignored-predicates, unbounded-merge

-- case: a-misspelt-key
{{ config(incremental_predicate=['DBT_INTERNAL_DEST.day >= current_date() - 3']) }}
select id, day from raw.rides where day >= current_date() - 3
-- expect: ignored-predicates, unbounded-merge

-- case: a-key-outside-config
select id, day from raw.rides where day >= current_date() - 3
-- file: models/schema.yml
models:
  - name: m
    incremental_predicates: ['DBT_INTERNAL_DEST.day >= current_date() - 3']
-- expect: ignored-predicates, unbounded-merge
-- at: models/schema.yml:3

-- case: config-under-is-incremental
{% if is_incremental() %}{{ config(incremental_predicates=['DBT_INTERNAL_DEST.day >= current_date() - 3']) }}{% endif %}
select id, day from raw.rides where day >= current_date() - 3
-- expect: ignored-predicates, unbounded-merge

-- case: predicates-under-an-overwrite
{{ config(incremental_strategy='insert_overwrite', incremental_predicates=['DBT_INTERNAL_DEST.is_open']) }}
select id, day from raw.rides where day >= current_date() - 3
-- expect: nothing
-- note: ignored-predicates

-- case: a-queried-bound
{% set start = dbt_utils.get_single_value('select max(day) from ' ~ this, '2020-01-01') %}
{{ config(incremental_predicates=["DBT_INTERNAL_DEST.day >= '" ~ start ~ "'"]) }}
select id, day from raw.rides where day >= '{{ start }}'
-- expect: frozen-predicate

-- case: the-clock-in-a-predicate
{% set start = modules.datetime.date.today() - modules.datetime.timedelta(days=3) %}
{{ config(incremental_predicates=["DBT_INTERNAL_DEST.day >= '" ~ start ~ "'"]) }}
select id, day from raw.rides where day >= '{{ start }}'
-- expect: frozen-predicate

-- case: date-arithmetic-on-a-var-in-a-predicate
{% set start = modules.datetime.date.fromisoformat(var('run_day')) - modules.datetime.timedelta(days=3) %}
{{ config(incremental_predicates=["DBT_INTERNAL_DEST.day >= '" ~ start ~ "'"]) }}
select id, day from raw.rides where day >= '{{ start }}'
-- expect: nothing

-- case: this-before-its-alias
{{ config(alias='rides', sql_header='declare start default (select max(day) from ' ~ this ~ ');',
          incremental_predicates=['DBT_INTERNAL_DEST.day >= start']) }}
select id, day from raw.rides where day >= start
-- expect: frozen-predicate
-- says: before its `alias`

-- case: a-header-under-is-incremental
{{ config(incremental_predicates=['DBT_INTERNAL_DEST.day >= current_date() - 3']) }}
{% if is_incremental() %}{% call set_sql_header(config) %}declare n default 1;{% endcall %}{% endif %}
select id, day from raw.rides where day >= current_date() - 3
-- expect: frozen-predicate
-- says: never sent

-- case: a-disabled-model
{{ config(enabled=target.type == 'snowflake') }}
select id, day::date from raw.rides
-- expect: nothing

-- case: a-var-in-the-partition-columns-value
{{ config(unique_key=['id', 'day']) }}
select id, d - {{ var('days') }} as day from raw.rides where d >= current_date() - 3
-- expect: nothing
-- note: join-only-bound
-- fix: unsafe
-- fixed: incremental_predicates=['prunelint_batch_bound']

-- case: a-var-in-another-columns-value
{{ config(unique_key=['id', 'day']) }}
select id, d - 3 as day, d - {{ var('days') }} as due from raw.rides where d >= current_date() - 3
-- expect: nothing
-- note: join-only-bound
-- fix: unsafe

-- case: a-var-whose-default-is-the-time-of-the-run
{{ config(unique_key=['id', 'day']) }}
select id, day from raw.rides where day >= '{{ var("run_day", run_started_at.date()) }}'
-- expect: nothing
-- note: join-only-bound
-- fix: unsafe
-- fixed: incremental_predicates=['prunelint_batch_bound']

-- case: a-lookback-that-the-dataset-picks
{{ config(unique_key=['id', 'day']) }}
select id, day from raw.rides where day >= current_date() - {{ 30 if this.schema == 'prod' else 3 }}
-- expect: nothing
-- note: join-only-bound
-- fix: unsafe
-- fixed: incremental_predicates=['prunelint_batch_bound']

-- case: a-lookback-from-meta
{{ config(unique_key=['id', 'day']) }}
{{ config(meta={'days': 3}) }}
select id, day from raw.rides where day >= current_date() - {{ config.get('meta', {}).days }}
-- expect: nothing
-- note: join-only-bound
-- fix: unsafe
-- fixed: incremental_predicates=['prunelint_batch_bound']

-- case: a-bound-that-needs-the-environment
{{ config(unique_key=['id', 'day']) }}
select id, day from raw.rides {% if is_incremental() %} where day >= '{{ env_var("PRUNELINT_UNSET") }}' {% endif %}
-- expect: nothing
-- note: join-only-bound
-- fix: unsafe

-- case: predicates-for-another-target
{{ config(unique_key=['id', 'day']) }}
{% if target.name == 'prod' %}{{ config(incremental_predicates=['DBT_INTERNAL_DEST.is_open']) }}{% endif %}
select id, day from raw.rides where day >= current_date() - 3
-- expect: nothing
-- note: join-only-bound
-- fix: manual

-- case: a-property-file-among-the-macros
select id, day from raw.rides where day >= current_date() - 3
-- file: macros/schema.yml
models: [{name: m, config: {incremental_predicates: ["DBT_INTERNAL_DEST.day >= current_date() - 3"]}}]
-- expect: nothing

-- case: the-latest-version-in-a-file-without-a-suffix
select id, day from raw.rides where day >= current_date() - 3
-- file: models/schema.yml
models: [{name: m, versions: [{v: 2, config: {incremental_predicates: ["DBT_INTERNAL_DEST.day >= current_date() - 3"]}}]}]
-- expect: nothing

-- case: a-version-in-the-project-file
{{ config(materialized='view') }} select 1
-- file: models/open_v2.sql
select id, day from raw.rides where day >= current_date() - 3
-- file: models/schema.yml
models: [{name: open, versions: [{v: 2}]}]
-- expect: unbounded-merge
-- fixed: ["DBT_INTERNAL_DEST.is_open", "DBT_INTERNAL_DEST.day >= current_date() - 3"]

-- case: a-comment-covers-the-model-and-its-fix
select id, day from raw.rides where day >= current_date() - 3 {#- prunelint: ignore unbounded-merge -#}
-- expect: nothing
-- no note: unused-suppression
-- kept: models/m.sql

-- case: meta-covers-the-model
select id, day from raw.rides
-- file: models/schema.yml
models: [{name: m, config: {meta: {prunelint: {ignore: [unbounded-merge, vacuous-bound]}}}}]
-- expect: nothing
-- says: no finding of `vacuous-bound`

-- case: a-yaml-comment-covers-the-entry-below
select id, day from raw.rides where day >= current_date() - 3
-- file: models/schema.yml
models:
  - name: m
    config:
      # prunelint: ignore bound-narrower-than-source
      incremental_predicates:
      - DBT_INTERNAL_DEST.day >= current_date() - 1
      post_hook: delete from {{ this }} where id = 1
-- expect: unbounded-delete
