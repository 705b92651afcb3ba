CREATE TABLE raw.orders (order_id INT64, ordered_at TIMESTAMP, total NUMERIC)
PARTITION BY DATE(ordered_at);

CREATE TABLE mart.orders (order_id INT64, order_day DATE, total NUMERIC)
PARTITION BY order_day;

CREATE TABLE mart.revenue (day DATE, total NUMERIC)
PARTITION BY day;
