-- What edits and probes need in a dbt project. Expectations are model-labelled.
-- file: dbt_project.yml
name: yard
profile: yard

-- case: a-probe-sends-nothing-that-the-model-sends
{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'}) }}
{% if execute %}{% do run_query('delete from ' ~ this ~ ' where id > 5') %}{% endif %}
select id, day from raw.feed where day >= current_date() - 3
-- expect: unbounded-delete, unbounded-merge
-- probe: FROM {{ ref('m') }} as DBT_INTERNAL_DEST JOIN ( select id, day from raw.feed where

-- case: nor-what-an-ephemeral-model-sends
{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'}) }}
select id, day from {{ ref('e') }} where day >= current_date() - 3
-- file: models/e.sql
{{ config(materialized='ephemeral') }}{% do run_query('delete from raw.feed where id > 5') %}
select * from raw.feed
-- expect: unbounded-merge
-- probe: from (select * from raw.feed) where

-- case: nor-jinja-that-the-sql-holds
{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'}) }}
select id, day from raw.feed where day >= current_date() - 3 and '{% raw %}{{ run_query("delete from raw.feed where id > 5") }}{% endraw %}' != ''
-- expect: unbounded-merge
-- probe: There is no query for this

-- case: a-probe-declares-dbts-watermark
{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'}, on_schema_change='fail') }}
select id, day from raw.feed where date(loaded_at) >= _dbt_max_partition
-- expect: invalid-incremental-config, unbounded-merge
-- probe: declare _dbt_max_partition date default (select max(`day`) from {{ ref('m') }}

-- case: a-bound-without-vars-is-safe
{{ config(materialized='incremental', unique_key=['id', 'day'], partition_by={'field': 'day'}) }}
select id, day from raw.feed where day >= current_date() - 3 and site = '{{ var("site", "dock") }}'
-- expect: nothing
-- note: join-only-bound
-- fix: safe

-- case: an-empty-var-may-widen-the-source
{{ config(materialized='incremental', unique_key=['id', 'day'], partition_by={'field': 'day'}) }}
select id, day from raw.feed where day >= current_date() - 3 {{ var('more', '') }}
-- expect: nothing
-- note: join-only-bound
-- fix: unsafe

-- case: so-may-an-empty-environment-variable
{{ config(materialized='incremental', unique_key=['id', 'day'], partition_by={'field': 'day'}) }}
select id, day from raw.feed where day >= current_date() - 3 {{ env_var('NO_SUCH_VARIABLE', '') }}
-- expect: nothing
-- note: join-only-bound
-- fix: unsafe

-- case: and-a-var-that-is-a-test
{{ config(materialized='incremental', unique_key=['id', 'day'], partition_by={'field': 'day'}) }}
select id, day from raw.feed where day >= current_date() - 3 and {{ var('more', 'true') }}
-- expect: nothing
-- note: join-only-bound
-- fix: unsafe

-- case: a-date-that-an-upstream-table-moves
{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'}) }}
select id, day from {{ ref('last') }} where day >= current_date() - 3
-- file: models/last.sql
{{ config(materialized='table') }} select id, max(day) as day from raw.feed group by id
-- expect: unbounded-merge
-- fixed: cluster_by=['id']

-- case: a-hash-cannot-be-clustered
{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'}) }}
select sha1(name) as id, max(day) as day from raw.feed where day >= current_date() - 3 group by 1
-- expect: unbounded-merge
-- fix: manual
-- says: may not cluster on the key's type

-- case: its-text-can
{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'}) }}
select to_hex(sha1(name)) as id, max(day) as day from raw.feed where day >= current_date() - 3 group by 1
-- expect: unbounded-merge
-- fix: unsafe

-- case: a-key-that-is-numbered-is-not-loaded-again
{{ config(materialized='incremental', unique_key='n') }}
select row_number() over () as n, date(seen_at) as day from raw.feed where date(seen_at) > (select max(day) from {{ this }})
-- expect: watermark-edge
-- fix: manual

-- case: ties-that-the-key-tells-apart
{{ config(materialized='incremental', unique_key=['id', 'part']) }}
select a.id, b.id as part from raw.a as a join raw.b as b on b.a_id = a.id
qualify rank() over (partition by a.id order by a.version desc) = 1
-- expect: nothing

-- case: a-hook-and-the-model-read-the-clock-apart
{{ config(materialized='incremental', pre_hook='delete from {{ this }} where seen_at >= timestamp_sub(current_timestamp(), interval 5 hour)') }}
select id, seen_at from raw.feed where seen_at >= timestamp_sub(current_timestamp(), interval 5 hour)
-- expect: deletes-outside-window
-- fix: manual
-- says: cut both starts to a whole day

-- case: no-macro-is-written-outside
{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'}) }}
select id, day from raw.feed where loaded_at > current_timestamp() - interval 1 day
-- file: dbt_project.yml
name: yard
macro-paths: ['../elsewhere']
-- expect: unbounded-merge
-- fix: manual
-- says: lies outside the repository

-- case: a-figure-that-is-not-updated-is-not-loaded-again
{{ config(materialized='incremental', unique_key='day', merge_update_columns=['most']) }}
select date(seen_at) as day, max(kg) as most, count(*) as scans from raw.feed
where date(seen_at) > (select max(day) from {{ this }}) group by 1
-- expect: watermark-edge
-- fix: manual

-- case: nor-a-sum-that-another-time-picks
{{ config(materialized='incremental', unique_key='day') }}
select day, count(*) as scans from raw.feed where date(loaded_at) > (select max(day) from {{ this }}) group by 1
-- flags: --ignore partial-aggregate
-- expect: watermark-edge
-- fix: manual

-- case: staging-would-read-the-clock-twice
{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'},
    incremental_predicates=['DBT_INTERNAL_DEST.began >= current_timestamp() - interval 72 hour']) }}
select id, day, began from raw.feed where began >= current_timestamp() - interval 72 hour
-- expect: unbounded-merge
-- fix: manual
-- says: would read the clock a moment before
