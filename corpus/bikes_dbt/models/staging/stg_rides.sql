select ride_id, ride_day, dock_id, minutes
from {{ source('raw', 'rides') }}
