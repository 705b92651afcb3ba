version: 2
sources:
  - name: raw
    tables:
      - name: rides
        meta:
          partition_by: ride_day
