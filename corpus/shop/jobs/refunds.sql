-- A healthy statement: DATE() around a TIMESTAMP partition column still prunes.
DELETE FROM raw.orders WHERE DATE(ordered_at) = @day AND total < 0;
