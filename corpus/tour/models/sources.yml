sources:
  - name: raw
    tables:
      - name: checkouts
        meta:
          partition_by: order_day
      - name: payments
        meta:
          partition_by: DATE(paid_at)
