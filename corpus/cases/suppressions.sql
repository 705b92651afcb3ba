CREATE TABLE mart.clicks (click_id INT64, click_day DATE, shop_id INT64, label STRING) PARTITION BY click_day;

-- case: above-a-statement
/* prunelint: ignore unbounded-delete -- erasure requests span all history */
DELETE mart.clicks WHERE shop_id = 1;
UPDATE mart.clicks SET label = '' WHERE shop_id = 2;
DELETE mart.clicks WHERE shop_id = 3;
-- expect: unbounded-delete, unbounded-update
-- at: case.sql:4

-- case: inside-and-behind-a-statement
DELETE mart.clicks # prunelint: ignore vacuous-bound, unbounded-delete
WHERE shop_id = 1;
DELETE mart.clicks WHERE shop_id = 2; -- prunelint: ignore cost
DELETE mart.clicks WHERE shop_id = 3;
-- expect: unbounded-delete
-- at: case.sql:4
-- says: no finding of `vacuous-bound`

-- case: a-whole-file
DELETE mart.clicks WHERE shop_id = 1;
{# prunelint: ignore-file unbounded-delete #}
DELETE mart.clicks WHERE shop_id = 2;
-- expect: nothing
-- no note: unused-suppression

-- case: in-a-string
DELETE mart.clicks WHERE label = '-- prunelint: ignore unbounded-delete ';
-- expect: unbounded-delete

-- case: another-tools-comment
DELETE mart.clicks WHERE shop_id = 1; -- noqa
-- expect: unbounded-delete

-- case: a-misspelt-rule
DELETE mart.clicks WHERE shop_id = 1; -- prunelint: ignore unbounded-delet
-- expect: unbounded-delete
-- says: the nearest is `unbounded-delete`

-- case: a-rule-that-did-not-run
-- flags: --select correctness
DELETE mart.clicks WHERE shop_id = 1; -- prunelint: ignore unbounded-delete
-- expect: nothing
-- no note: unused-suppression

-- case: a-path-that-is-ignored
-- config: per_path_ignores = { "case.sql" = ["unbounded-delete"], "other/**" = ["cost"] }
DELETE mart.clicks WHERE shop_id = 1;
UPDATE mart.clicks SET label = '' WHERE shop_id = 2;
-- expect: unbounded-update

-- case: in-a-string-of-several-lines
UPDATE mart.clicks SET label = """
  -- prunelint: ignore
""" WHERE shop_id = 1;
-- expect: unbounded-update

-- case: behind-a-string-of-several-lines
UPDATE mart.clicks SET label = """it's
  over""" WHERE shop_id = 1; -- prunelint: ignore
-- expect: nothing
