{{ config(unique_key='ride_id') }}

select ride_id, ride_day, dock_id, minutes
from {{ ref('stg_rides') }}
{% if is_incremental() %}
where ride_day >= {{ days_back() }}
{% endif %}
