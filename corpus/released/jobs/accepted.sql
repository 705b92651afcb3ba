UPDATE mart.orders SET order_id = 0 WHERE order_id = 7;
