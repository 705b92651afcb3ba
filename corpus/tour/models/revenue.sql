{{ config(
    materialized='incremental',
    incremental_strategy='insert_overwrite',
    partition_by={'field': 'paid_day'},
) }}
select date(paid_at) as paid_day, sum(amount) as revenue
from {{ source('raw', 'payments') }}
{% if is_incremental() %}
where paid_at >= timestamp_sub(current_timestamp(), interval 2 day)
{% endif %}
group by paid_day
