-- file: dbt_project.yml
name: bikes
profile: bikes
-- file: profiles.yml
bikes: {target: dev, outputs: {dev: {type: bigquery, project: p, dataset: d}}}
-- file: models/sources.yml
sources:
  - name: raw
    tables:
      - name: rides
      - name: pings
        config: {event_time: seen_day}
        meta: {partition_by: {field: seen_day}}

-- case: keyed-merge
{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'}) }}
select id, day from {{ source('raw', 'rides') }}
{% if is_incremental() %} where day >= current_date() - 3 {% endif %}
-- expect: unbounded-merge
-- at: models/m.sql:1
-- verdict: p.d.m full
-- fix: unsafe
-- fixed: partition_by={'field': 'day'}, incremental_predicates=["DBT_INTERNAL_DEST.day >= current_date() - 3"]) }}

-- case: keyed-merge-with-its-bound
{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'},
          incremental_predicates=['DBT_INTERNAL_DEST.day >= current_date() - 3']) }}
select id, day from {{ source('raw', 'rides') }}
{% if is_incremental() %} where day >= current_date() - 3 {% endif %}
-- expect: nothing
-- verdict: p.d.m pruned

-- case: the-partition-column-in-the-key
{{ config(materialized='incremental', unique_key=['id', 'day'], partition_by={'field': 'day'}) }}
SELECT id, day FROM {{ source('raw', 'rides') }} WHERE day >= CURRENT_DATE() - 3
-- expect: nothing
-- note: join-only-bound
-- fix: safe
-- fixed: "DBT_INTERNAL_DEST.day >= CURRENT_DATE() - 3"

-- case: a-partition-column-that-the-run-stamps
{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'}) }}
select id, current_date() as day from {{ source('raw', 'rides') }} where day >= current_date() - 3
-- expect: unbounded-merge
-- fix: unsafe
-- fixed: cluster_by=['id']

-- case: an-append-of-several-days
{{ config(materialized='incremental', partition_by={'field': 'day'}) }}
select id, day from {{ source('raw', 'rides') }} where day >= current_date() - 3
-- expect: overlapping-append
-- verdict: p.d.m not-read

-- case: an-append-after-a-hook-that-makes-room
{{ config(materialized='incremental', partition_by={'field': 'day'},
          pre_hook="{% if is_incremental() %}delete from {{ this }} where day >= current_date() - 3{% endif %}") }}
select id, day from {{ source('raw', 'rides') }} where day >= current_date() - 3
-- expect: nothing

-- case: an-append-after-a-hook-that-deletes-more
{{ config(materialized='incremental', partition_by={'field': 'day'},
          pre_hook={'sql': "delete from {{ this }} where day >= current_date() - 7"}) }}
select id, day from {{ source('raw', 'rides') }} where day >= current_date() - 3
-- expect: deletes-outside-window
-- at: models/m.sql:2
-- fix: manual

-- case: an-append-after-a-hook-that-is-missing
{{ config(materialized='incremental', partition_by={'field': 'day'}, pre_hook="{{ tools.make_room() }}") }}
select id, day from {{ source('raw', 'rides') }} where day >= current_date() - 3
-- expect: nothing
-- note: not-analyzed

-- case: the-guard-of-require-partition-filter
{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'}, require_partition_filter=true) }}
select id, day from {{ source('raw', 'rides') }} where day >= current_date() - 3
-- expect: unbounded-merge

-- case: a-narrower-predicate
{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'},
    incremental_predicates=['DBT_INTERNAL_DEST.day >= current_date() - 1']) }}
select id, day from {{ source('raw', 'rides') }} where day >= current_date() - 3
-- expect: bound-narrower-than-source
-- at: models/m.sql:2
-- fixed: incremental_predicates=['DBT_INTERNAL_DEST.day >= current_date() - 3']

-- case: a-staged-batch-gets-a-day-to-spare
{{ config(materialized='incremental', unique_key=['id', 'day'], partition_by={'field': 'day'}, on_schema_change='fail') }}
select id, day from {{ source('raw', 'rides') }} where day >= current_date() - 3
-- expect: join-only-bound
-- fix: safe
-- fixed: day >= date_sub(current_date() - 3, interval 1 day)

-- case: ingestion-time
{{ config(materialized='incremental', unique_key='id',
          partition_by={'field': 'began', 'data_type': 'timestamp', 'time_ingestion_partitioning': true}) }}
select id, began from {{ source('raw', 'rides') }} where began >= timestamp(current_date() - 3)
-- expect: unbounded-merge
-- fixed: DBT_INTERNAL_DEST._PARTITIONTIME >= timestamp(current_date() - 3)

-- case: dynamic-overwrite
{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by={'field': 'day', 'data_type': 'timestamp'}) }}
select timestamp_trunc(began, day) as day, count(*) n from {{ source('raw', 'rides') }}
{% if is_incremental() %} where began >= _dbt_max_partition {% endif %} group by all
-- expect: nothing

-- case: dynamic-overwrite-without-the-first-instant
{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by={'field': 'day', 'data_type': 'timestamp'}) }}
select timestamp_trunc(began, day) as day, count(*) n from {{ source('raw', 'rides') }}
{% if is_incremental() %} where began > _dbt_max_partition {% endif %} group by all
-- expect: partial-partition-overwrite
-- says: compare with `>=`

-- case: copied-partitions
{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by={'field': 'day', 'copy_partitions': true}) }}
select id, date(began) as day from {{ source('raw', 'rides') }} where began >= timestamp(current_date() - 3)
-- expect: nothing
-- verdict: p.d.m not-read

-- case: copied-partitions-that-are-cut-short
{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by={'field': 'day', 'copy_partitions': true}) }}
select id, date(began) as day from {{ source('raw', 'rides') }} where began >= timestamp_sub(current_timestamp(), interval 3 day)
-- expect: partial-partition-overwrite

-- case: static-overwrite
{% set days = ['current_date()', 'current_date() - 1'] %}
{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by={'field': 'day'}, partitions=days) }}
select id, day from {{ source('raw', 'rides') }} where day in ({{ days | join(', ') }})
-- expect: nothing
-- verdict: p.d.m pruned

-- case: static-overwrite-of-fewer-days-than-it-loads
{% set days = ['current_date()', 'current_date() - 1'] %}
{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by={'field': 'day'}, partitions=days) }}
select id, day from {{ source('raw', 'rides') }} where day >= current_date() - 3
-- expect: bound-narrower-than-source
-- fix: manual

-- case: overwrite-of-an-integer-range
{{ config(materialized='incremental', incremental_strategy='insert_overwrite',
          partition_by={'field': 'id', 'data_type': 'int64', 'range': {'start': 0, 'end': 900, 'interval': 30}}) }}
select id from {{ source('raw', 'rides') }}
-- expect: nothing
-- note: wrapped-partition-column
-- says: from dbt-bigquery 1.12 on

-- case: overwrite-of-a-datetime
{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by={'field': 'began', 'data_type': 'datetime'}) }}
select id, began from {{ source('raw', 'rides') }} where began >= datetime(current_date() - 3)
-- expect: wrapped-partition-column
-- says: copy_partitions

-- case: microbatch-filters-an-input-with-an-event-time
{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='seen_day', batch_size='day',
          partition_by={'field': 'seen_day', 'granularity': 'day'}) }}
select * from {{ source('raw', 'pings') }}
-- expect: nothing
-- verdict: p.raw.pings pruned

-- case: microbatch-told-not-to-filter
{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='seen_day', batch_size='day',
          partition_by={'field': 'seen_day', 'granularity': 'day'}) }}
select * from {{ source('raw', 'pings').render() }}
-- expect: unbounded-source

-- case: a-watermark-under-merge
{{ config(materialized='incremental', partition_by={'field': 'seen_day'}) }}
select * from {{ source('raw', 'pings') }}
where seen_day > (select max(seen_day) from {{ this }})
-- expect: subquery-bound
-- fix: unsafe
-- fixed: > {% call prunelint_constant() %}select max(seen_day) from {{ this }}{% endcall %}

-- case: the-recipe-for-a-watermark-under-merge
{{ config(materialized='incremental', partition_by={'field': 'seen_day'}) }}
select * from {{ source('raw', 'pings') }}
{% set query %}select format('%T', (select max(seen_day) from {{ this }})){% endset %}
{% set seen_day_bound = run_query(query).columns[0][0] if execute else 'null' %}
where seen_day > {{ seen_day_bound }}
-- expect: nothing
-- verdict: p.raw.pings pruned

-- case: a-watermark-under-an-overwrite
{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by={'field': 'seen_day'}) }}
select * from {{ source('raw', 'pings') }} where seen_day >= (select max(seen_day) from {{ this }})
-- expect: subquery-bound
-- fixed: seen_day >= {% call prunelint_constant() %}select max(seen_day)

-- case: a-subquery-in-a-predicate
{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'},
          incremental_predicates=['DBT_INTERNAL_DEST.day >= (select min(day) from raw.rides)']) }}
select id, day from {{ source('raw', 'rides') }}
-- expect: subquery-bound
-- fix: manual
-- says: config(incremental_predicates=["DBT_INTERNAL_DEST.day >= day_bound"])

-- case: the-recipe-for-a-subquery-in-a-predicate
{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'},
          incremental_predicates=['DBT_INTERNAL_DEST.day >= day_bound']) }}
{% call set_sql_header(config) %}
DECLARE day_bound DEFAULT (select min(day) from raw.rides);
{% endcall %}
select id, day from {{ source('raw', 'rides') }}
-- expect: nothing
-- verdict: p.d.m pruned

-- case: a-header-that-is-missing
{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'},
          incremental_predicates=['DBT_INTERNAL_DEST.day >= day_bound'], sql_header=tools.declare_bound()) }}
select id, day from {{ source('raw', 'rides') }}
-- expect: nothing
-- verdict: p.d.m unknown

-- case: always-a-full-refresh
{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'}, full_refresh=true) }}
select id, day from {{ source('raw', 'rides') }}
-- expect: nothing
-- verdict: p.d.m not-read

-- case: a-snapshot
select 1
-- file: snapshots/owners.sql
{% snapshot owners %}
{{ config(unique_key='id', strategy='check', check_cols='all', partition_by={'field': 'dbt_valid_from', 'data_type': 'timestamp'}) }}
select * from {{ source('raw', 'pings') }}
{% endsnapshot %}
-- expect: nothing
-- note: unbounded-merge

-- case: a-snapshot-in-yaml
select 1
-- file: snapshots/owners.yml
snapshots:
  - name: owners
    relation: source('raw', 'rides')
    config: {unique_key: id, strategy: check, incremental_predicates: ["DBT_INTERNAL_DEST.id > 0"]}
-- expect: ignored-predicates
-- at: snapshots/owners.yml:4

-- case: an-overridden-merge
{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'}) }}
select id, day from {{ source('raw', 'rides') }}
-- file: macros/merge.sql
{% macro bigquery__get_merge_sql(target, source, unique_key, dest_columns, incremental_predicates) %}{% endmacro %}
-- expect: nothing
-- verdict: p.d.m unknown
-- says: bigquery__get_merge_sql

-- case: a-merge-overridden-for-another-warehouse
{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'}) }}
select id, day from {{ source('raw', 'rides') }}
-- file: macros/merge.sql
{% macro snowflake__get_merge_sql(target, source, unique_key, dest_columns, incremental_predicates) %}{% endmacro %}
-- expect: unbounded-merge

-- case: a-custom-materialization
{{ config(materialized='by_period', unique_key='id', partition_by={'field': 'day'}) }}
select * from {{ source('raw', 'pings') }}
-- expect: nothing
-- verdict: p.d.m unknown

-- case: the-incremental-materialization-replaced
{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'}) }}
select id, day from {{ source('raw', 'rides') }}
-- file: macros/incremental.sql
{% materialization incremental, adapter='bigquery' %}{% endmaterialization %}
-- expect: nothing
-- verdict: p.d.m unknown

-- case: an-append-after-a-delete-that-the-model-sends
{{ config(materialized='incremental', partition_by={'field': 'day'}) }}
{% if is_incremental() %}{% do run_query('delete from ' ~ this ~ ' where day >= current_date() - 3') %}{% endif %}
select id, day from {{ source('raw', 'rides') }} where day >= current_date() - 3
-- expect: nothing

-- case: an-append-after-a-wider-delete-in-a-statement-block
{{ config(materialized='incremental', partition_by={'field': 'day'}, pre_hook="{{ make_room(7) }}") }}
select id, day from {{ source('raw', 'rides') }} where day >= current_date() - 3
-- file: macros/make_room.sql
{% macro make_room(days) %}{% call statement() %}delete {{ this }} where day >= current_date() - {{ days }}{% endcall %}{% endmacro %}
-- expect: deletes-outside-window
-- at: models/m.sql:1

-- case: a-bound-of-several-lines-becomes-one
{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'}) }}
select id, day from raw.feed where day >= date_sub(
    current_date(), -- in UTC
    interval {{ var('lookback', 3) }} day
)
-- expect: unbounded-merge
-- fixed: >= date_sub(current_date(), interval " ~ var('lookback', 3) ~ " day)"

-- case: local-days-in-partitions-of-utc
{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by={'field': 'day'}) }}
select id, date(ts) as day from raw.feed where date(ts, 'America/Sao_Paulo') >= date('{{ var("d") }}')
-- expect: partial-partition-overwrite
-- says: use one zone for both

-- case: the-newest-version-of-each-key
{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'}) }}
select id, date(synced_at) as day from raw.feed where synced_at >= timestamp(current_date() - 3)
qualify row_number() over (partition by id order by version desc) = 1
-- expect: unbounded-merge
-- fix: unsafe
-- fixed: cluster_by=['id']
-- avoids: insert_overwrite

-- case: a-header-that-reads-the-model
{{ config(materialized='incremental') }}
{% call set_sql_header(config) %} declare newest default (select max(id) from {{ this }}); {% endcall %}
select id from raw.feed where id > newest
-- expect: frozen-predicate

-- case: a-header-that-reads-another-table
{{ config(materialized='incremental') }}
{% call set_sql_header(config) %} declare newest default (select max(id) from ops.marks); {% endcall %}
select id from raw.feed where id > newest
-- expect: nothing

-- case: a-lookback-by-target
{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'}) }}
select id, day from raw.feed where day >= current_date() - {{ {'live': 14}.get(target.name, 2) }}
-- expect: unbounded-merge
-- fix: unsafe
-- fixed: incremental_predicates=['prunelint_batch_bound']

-- case: strict-leaves-the-wrapper-of-dbt-alone
{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by={'field': 'day'}) }}
select id, day from raw.feed where day = current_date()
-- flags: --strict --ignore clock-only-window
-- expect: nothing
