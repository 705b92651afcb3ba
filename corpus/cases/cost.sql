-- Cost findings and their fixes. Expectations are model-labelled from docs/pruning.md.
CREATE TABLE mart.clicks (click_id INT64, click_day DATE, shop_id INT64, amount NUMERIC) PARTITION BY click_day;
CREATE TABLE raw.clicks (click_id INT64, click_day DATE, shop_id INT64, amount NUMERIC) PARTITION BY click_day;
CREATE TABLE mart.calls (call_id INT64, began TIMESTAMP, seconds INT64) PARTITION BY DATE(began);
CREATE TABLE raw.calls (call_id INT64, began TIMESTAMP, seconds INT64) PARTITION BY DATE(began);
CREATE TABLE stage.clicks (click_id INT64, click_day DATE, shop_id INT64, amount NUMERIC, loaded_at TIMESTAMP);
CREATE TABLE stage.calls (call_id INT64, began TIMESTAMP, call_day DATE, seconds INT64);
CREATE TABLE mart.shops (shop_id INT64, name STRING);

-- case: key-only
MERGE mart.clicks t
USING (SELECT * FROM raw.clicks WHERE click_day >= DATE_SUB(CURRENT_DATE(), INTERVAL 2 DAY)) s
ON t.click_id = s.click_id
WHEN MATCHED THEN UPDATE SET amount = s.amount
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: unbounded-merge
-- fix: unsafe
-- fixed: t.click_day >= DATE_SUB(CURRENT_DATE(), INTERVAL 2 DAY)

-- case: key-only-no-schema
-- catalog: none
MERGE mart.clicks t
USING (SELECT * FROM raw.clicks WHERE click_day >= DATE_SUB(CURRENT_DATE(), INTERVAL 2 DAY)) s
ON t.click_id = s.click_id
WHEN MATCHED THEN UPDATE SET amount = s.amount
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: unbounded-merge

-- case: bounded
MERGE mart.clicks t
USING (SELECT * FROM raw.clicks WHERE click_day >= DATE_SUB(CURRENT_DATE(), INTERVAL 2 DAY)) s
ON t.click_id = s.click_id AND t.click_day >= DATE_SUB(CURRENT_DATE(), INTERVAL 2 DAY)
WHEN MATCHED THEN UPDATE SET amount = s.amount
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: bounded-no-schema
-- catalog: none
MERGE mart.clicks t
USING (SELECT * FROM raw.clicks WHERE click_day >= DATE_SUB(CURRENT_DATE(), INTERVAL 2 DAY)) s
ON t.click_id = s.click_id AND t.click_day >= DATE_SUB(CURRENT_DATE(), INTERVAL 2 DAY)
WHEN MATCHED THEN UPDATE SET amount = s.amount
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: equality-with-source-window
MERGE mart.clicks t
USING (SELECT * FROM raw.clicks WHERE click_day >= DATE_SUB(CURRENT_DATE(), INTERVAL 2 DAY)) s
ON t.click_id = s.click_id AND t.click_day = s.click_day
WHEN MATCHED THEN UPDATE SET amount = s.amount
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- note: join-only-bound
-- fix: safe
-- fixed: t.click_day >= DATE_SUB(CURRENT_DATE(), INTERVAL 2 DAY)

-- case: equality-alone
MERGE mart.clicks t
USING stage.clicks s
ON t.click_id = s.click_id AND t.click_day = s.click_day
WHEN MATCHED THEN UPDATE SET amount = s.amount
WHEN NOT MATCHED THEN INSERT (click_id, click_day, shop_id, amount) VALUES (click_id, click_day, shop_id, amount);
-- expect: join-only-bound

-- case: or-keys
MERGE mart.clicks t
USING stage.clicks s
ON t.click_id = s.click_id OR t.click_day = s.click_day
WHEN MATCHED THEN UPDATE SET amount = s.amount
WHEN NOT MATCHED THEN INSERT (click_id, click_day, shop_id, amount) VALUES (click_id, click_day, shop_id, amount);
-- expect: unbounded-or-branch

-- case: or-keys-no-schema
-- catalog: none
MERGE mart.clicks t
USING stage.clicks s
ON t.click_id = s.click_id OR t.click_day = s.click_day
WHEN MATCHED THEN UPDATE SET amount = s.amount
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: unbounded-or-branch

-- case: wrapped-against-source
MERGE mart.calls t
USING stage.calls s
ON DATE(t.began) = s.call_day AND t.call_id = s.call_id
WHEN MATCHED THEN UPDATE SET seconds = s.seconds
WHEN NOT MATCHED THEN INSERT (call_id, began, seconds) VALUES (s.call_id, s.began, s.seconds);
-- expect: wrapped-partition-column

-- case: wrapper-that-prunes
UPDATE mart.calls SET seconds = 0 WHERE DATE(began) = DATE '2026-03-02';
-- expect: nothing

-- case: wrapper-that-prunes-strict
-- flags: --strict --select wrapped-partition-column
UPDATE mart.calls SET seconds = 0 WHERE DATE(began) = DATE '2026-03-02';
-- expect: wrapped-partition-column

-- case: wrapper-that-does-not
UPDATE mart.clicks SET amount = 0 WHERE FORMAT_DATE('%Y%m%d', click_day) = '20260302';
-- expect: wrapped-partition-column
-- fix: safe
-- fixed: click_day = DATE '2026-03-02'

-- case: late-filter
MERGE mart.clicks t
USING (SELECT * FROM raw.clicks WHERE click_day >= DATE_SUB(CURRENT_DATE(), INTERVAL 2 DAY)) s
ON t.click_id = s.click_id
WHEN MATCHED AND t.click_day >= DATE_SUB(CURRENT_DATE(), INTERVAL 2 DAY) THEN UPDATE SET amount = s.amount
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: late-partition-filter
-- fix: unsafe

-- case: matched-filter-without-insert
MERGE mart.clicks t
USING (SELECT * FROM raw.clicks WHERE click_day >= DATE_SUB(CURRENT_DATE(), INTERVAL 2 DAY)) s
ON t.click_id = s.click_id
WHEN MATCHED AND t.click_day >= DATE_SUB(CURRENT_DATE(), INTERVAL 2 DAY) THEN UPDATE SET amount = s.amount;
-- expect: nothing

-- case: delete-by-key
DELETE FROM mart.clicks WHERE shop_id IN (SELECT shop_id FROM mart.shops WHERE name = 'gone');
-- expect: unbounded-delete
-- fix: manual

-- case: retention-delete
DELETE FROM mart.clicks WHERE click_day < DATE_SUB(CURRENT_DATE(), INTERVAL 400 DAY);
-- expect: nothing

-- case: subquery-bound
MERGE mart.clicks t
USING stage.clicks s
ON t.click_id = s.click_id AND t.click_day = s.click_day AND t.click_day >= (SELECT MIN(click_day) FROM stage.clicks)
WHEN MATCHED THEN UPDATE SET amount = s.amount
WHEN NOT MATCHED THEN INSERT (click_id, click_day, shop_id, amount) VALUES (click_id, click_day, shop_id, amount);
-- expect: subquery-bound

-- case: small-unpartitioned
UPDATE mart.shops SET name = 'x' WHERE shop_id = 4;
-- expect: nothing
-- note: unpartitioned-target
