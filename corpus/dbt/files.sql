-- file: dbt_project.yml
name: bikes
models: {bikes: {m: {+materialized: incremental}}}

-- case: a-hook-outside-the-transaction
{{ config(pre_hook=before_begin('delete from {{ this }} where day >= current_date() - 3'), partition_by={'field': 'day'}) }}
select id, day from raw.trips where day >= current_date() - 3
-- expect: ignored-predicates, overlapping-append

-- case: a-hook-inside-the-transaction
{{ config(pre_hook={'sql': 'delete from {{ this }} where day >= current_date() - 3', 'transaction': true}, partition_by={'field': 'day'}) }}
select id, day from raw.trips where day >= current_date() - 3
-- expect: nothing

-- case: a-dict-without-its-plus
select id, day from raw.trips where day >= current_date() - 3
-- file: dbt_project.yml
name: bikes
models: {bikes: {m: {+materialized: table, partition_by: {field: day}}}}
-- expect: ignored-predicates
-- says: +partition_by

-- case: a-function-is-no-statement
{{ config(materialized='view') }} select 1
-- file: functions/is_long.sql
km > 100
-- expect: nothing

-- case: vars-in-their-own-file
{{ config(unique_key='id', partition_by={'field': 'day'}, incremental_predicates=['DBT_INTERNAL_DEST.day >= current_date() - ' ~ var('days', 9)]) }}
select id, day from raw.trips where day >= current_date() - 3
-- file: vars.yml
vars: {days: 1}
-- expect: bound-narrower-than-source

-- case: a-model-with-a-jinja-ending
select 1
-- file: dbt_project.yml
name: bikes
flags: {allow_jinja_file_extensions: true}
models: {bikes: {trips: {+materialized: incremental}}}
-- file: models/trips.sql.j2
{{ config(unique_key='id', partition_by={'field': 'day'}) }}
select id, day from raw.trips where day >= current_date() - 3
-- expect: unbounded-merge

-- case: a-templated-folder
select 1
-- file: dbt_project.yml
name: bikes
model-paths: ["{{ env_var('BIKES_MODELS', 'marts') }}"]
models: {+materialized: incremental}
-- file: marts/trips.sql
{{ config(unique_key='id', partition_by={'field': 'day'}) }}
select id, day from raw.trips where day >= current_date() - 3
-- expect: unbounded-merge

-- case: a-snapshot-among-the-models
{{ config(materialized='view') }} select 1 as id
-- file: models/history.yml
snapshots:
  - name: kept
    relation: ref('m')
    config: {unique_key: id, strategy: check, check_cols: all}
-- expect: nothing
-- note: unpartitioned-target

-- case: as-bool-in-a-model
{{ config(partition_by={'field': 'day'}) }}
select id, day from raw.trips where day {{ '>' if 'false' | as_bool else '=' }} current_date() - 3
-- expect: overlapping-append

-- case: as-bool-in-the-project-file
{{ config(unique_key='id', partition_by={'field': 'day'}) }}
select id, day from raw.trips where day >= current_date() - 3
-- file: dbt_project.yml
name: bikes
models: {bikes: {m: {+materialized: incremental, +enabled: "{{ 'false' | as_bool }}"}}}
-- expect: nothing

-- case: a-templated-var-is-text
select id, day from raw.trips where day {{ '>' if var('wide') else '=' }} current_date() - 3
-- file: dbt_project.yml
name: bikes
models: {bikes: {m: {+materialized: incremental}}}
vars: {wide: '{{ 1 == 2 }}'}
-- expect: overlapping-append

-- case: a-set-that-grows
{% set modes = set(['a']) %}{% do modes.add('b') %}select id, day from raw.trips where day {{ '>' if 'b' in modes else '=' }} current_date() - 3
-- expect: overlapping-append

-- case: an-event-time-for-all-sources
{{ config(incremental_strategy='microbatch', event_time='seen_at', batch_size='day', partition_by={'field': 'seen_at', 'data_type': 'timestamp', 'granularity': 'day'}) }}
select id, seen_at from {{ source('raw', 'pings') }}
-- file: dbt_project.yml
name: bikes
models: {bikes: {m: {+materialized: incremental}}}
sources: {bikes: {+event_time: seen_at}}
-- file: models/sources.yml
sources: [{name: raw, tables: [{name: pings}]}]
-- expect: nothing
-- no note: full-reload

-- case: microbatch-with-listed-partitions
{{ config(incremental_strategy='microbatch', event_time='day', batch_size='day', partition_by={'field': 'day', 'granularity': 'day'}, partitions=['current_date()', 'current_date() - 1']) }}
select id, day from raw.trips where day = current_date()
-- expect: deletes-outside-window
