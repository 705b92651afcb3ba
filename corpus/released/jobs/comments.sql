-- prunelint: ignore unbounded-delete -- a reason
DELETE mart.orders WHERE order_id = 1;
DELETE mart.orders WHERE order_id = 2; # prunelint: ignore cost
/**
 * prunelint: ignore unbounded-delete
 */
DELETE mart.orders WHERE order_id = 3;
{#- prunelint: ignore -#}
DELETE mart.orders WHERE order_id = 4;
DELETE mart.orders WHERE order_id = 5; -- it's meant -- prunelint: ignore
EXECUTE IMMEDIATE """
  -- prunelint: ignore unbounded-delete
  DELETE mart.orders WHERE order_id = 6
""";
