-- The source is three days, yet the MERGE reads all of history.
MERGE mart.orders t
USING (
  SELECT order_id, DATE(ordered_at) AS order_day, total
  FROM raw.orders
  WHERE DATE(ordered_at) >= CURRENT_DATE() - 3
) s
ON t.order_id = s.order_id
WHEN MATCHED THEN UPDATE SET total = s.total
WHEN NOT MATCHED THEN INSERT ROW;
