-- Five days are inserted, but only three are deleted first.
DELETE FROM mart.revenue WHERE day >= CURRENT_DATE() - 3;

INSERT INTO mart.revenue
SELECT order_day, SUM(total)
FROM mart.orders
WHERE order_day >= CURRENT_DATE() - 5
GROUP BY order_day;
