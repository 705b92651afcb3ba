-- file: dbt_project.yml
name: shop
-- file: models/sources.yml
sources:
  - name: raw
    tables: [{name: taps}, {name: old_taps}, {name: rides}]

-- case: a-watermark-that-is-cut-to-seconds
{{ config(materialized='incremental') }}
select tap_id, tapped_at from {{ source('raw', 'taps') }}
{% if is_incremental() %}
{% set newest = run_query("select ifnull(max(tapped_at), timestamp '2020-01-01') from " ~ this).columns[0].values()[0] %}
where tapped_at > '{{ newest.strftime("%Y-%m-%d %H:%M:%S") }}'
{% endif %}
-- expect: nothing
-- note: watermark-edge

-- case: a-watermark-that-is-kept-whole
{{ config(materialized='incremental') }}
select tap_id, tapped_at from {{ source('raw', 'taps') }}
{% if is_incremental() %}
{% set newest = run_query("select ifnull(max(tapped_at), timestamp '2020-01-01') from " ~ this).columns[0].values()[0] %}
where tapped_at > '{{ newest }}'
{% endif %}
-- expect: nothing
-- no note: watermark-edge

-- case: later-runs-read-another-table
{{ config(materialized='incremental', unique_key='tap_id') }}
select tap_id from {{ source('raw', 'taps' if is_incremental() else 'old_taps') }}
-- expect: nothing
-- load: unknown unknown unknown unknown unknown unknown
-- reason: another query than its first build

-- case: every-run-reads-one-table
{{ config(materialized='incremental', unique_key='tap_id') }}
select tap_id from {{ source('raw', 'taps') }}
-- expect: nothing
-- load: same same same same same differs
-- probe: LEFT JOIN {{ source('raw', 'taps') }} AS source

-- case: a-lookback-that-is-shorter-than-the-upstream-one
{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by={'field': 'day'}) }}
select ride_id, day from {{ ref('up') }} {% if is_incremental() %} where day >= current_date() - 2 {% endif %}
-- expect: short-lookback
-- file: models/up.sql
{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by={'field': 'day'}) }}
select ride_id, day from {{ source('raw', 'rides') }} {% if is_incremental() %} where day >= current_date() - 7 {% endif %}

-- case: a-lookback-that-covers-the-upstream-one
{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by={'field': 'day'}) }}
select ride_id, day from {{ ref('up') }} {% if is_incremental() %} where day >= current_date() - 7 {% endif %}
-- expect: nothing
-- file: models/up.sql
{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by={'field': 'day'}) }}
select ride_id, day from {{ source('raw', 'rides') }} {% if is_incremental() %} where day >= current_date() - 7 {% endif %}

-- case: an-upstream-model-that-updates-its-rows
{{ config(materialized='incremental', unique_key='ride_id') }}
select ride_id, began_at, updated_at from {{ ref('up') }}
{% if is_incremental() %} where began_at > (select max(began_at) from {{ this }}) {% endif %}
-- expect: missed-change
-- file: models/up.sql
{{ config(materialized='incremental', unique_key='ride_id') }}
select ride_id, began_at, updated_at from {{ source('raw', 'rides') }}
{% if is_incremental() %} where updated_at > (select max(updated_at) from {{ this }}) {% endif %}

-- case: an-upstream-model-that-only-grows
{{ config(materialized='incremental', unique_key='ride_id') }}
select ride_id, began_at, updated_at from {{ ref('up') }}
{% if is_incremental() %} where began_at > (select max(began_at) from {{ this }}) {% endif %}
-- expect: nothing
-- file: models/up.sql
{{ config(materialized='incremental', unique_key='ride_id') }}
select ride_id, began_at, cast(null as timestamp) as updated_at from {{ source('raw', 'rides') }}
{% if is_incremental() %} where began_at > (select max(began_at) from {{ this }}) {% endif %}

-- case: a-partition-with-one-row-is-whole
{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by={'field': 'day'}) }}
select * from (
  select ride_id, began_at, date(began_at) as day from {{ source('raw', 'rides') }}
  qualify row_number() over (partition by date(began_at) order by began_at) = 1)
{% if is_incremental() %} where began_at >= timestamp_sub(current_timestamp(), interval 36 hour) {% endif %}
-- expect: nothing

-- case: a-partition-with-a-row-for-each-dock-is-cut
{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by={'field': 'day'}) }}
select * from (
  select ride_id, began_at, date(began_at) as day from {{ source('raw', 'rides') }}
  qualify row_number() over (partition by dock_id, date(began_at) order by began_at) = 1)
{% if is_incremental() %} where began_at >= timestamp_sub(current_timestamp(), interval 36 hour) {% endif %}
-- expect: partial-partition-overwrite
