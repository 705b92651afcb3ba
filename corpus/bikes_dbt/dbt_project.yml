name: bikes
profile: bikes

vars:
  lookback_days: 3

models:
  bikes:
    marts:
      +materialized: incremental
      +partition_by: {field: ride_day}
