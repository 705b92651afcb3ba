{{ config(incremental_strategy='insert_overwrite') }}

select dock_id, ride_day, count(*) as rides
from {{ ref('rides') }}
{% if is_incremental() %}
where ride_day >= {{ days_back() }}
{% endif %}
group by dock_id, ride_day
