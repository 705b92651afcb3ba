-- Duplicated and lost rows. Expectations are model-labelled from docs/pruning.md.
CREATE TABLE mart.clicks (click_id INT64, click_day DATE, shop_id INT64, amount NUMERIC) PARTITION BY click_day;
CREATE TABLE raw.clicks (click_id INT64, click_day DATE, shop_id INT64, amount NUMERIC) PARTITION BY click_day;
CREATE TABLE mart.calls (call_id INT64, began TIMESTAMP, seconds INT64) PARTITION BY DATE(began);
CREATE TABLE raw.calls (call_id INT64, began TIMESTAMP, seconds INT64) PARTITION BY DATE(began);
CREATE TABLE stage.clicks (click_id INT64, click_day DATE, shop_id INT64, amount NUMERIC, loaded_at TIMESTAMP);
CREATE TABLE stage.calls (call_id INT64, began TIMESTAMP, call_day DATE, seconds INT64);
CREATE TABLE mart.shops (shop_id INT64, name STRING);

-- case: bound-narrower
MERGE mart.clicks t
USING (SELECT * FROM raw.clicks WHERE click_day >= DATE_SUB(CURRENT_DATE(), INTERVAL 5 DAY)) s
ON t.click_id = s.click_id AND t.click_day >= DATE_SUB(CURRENT_DATE(), INTERVAL 2 DAY)
WHEN MATCHED THEN UPDATE SET amount = s.amount
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: bound-narrower-than-source

-- case: bound-wider
MERGE mart.clicks t
USING (SELECT * FROM raw.clicks WHERE click_day >= DATE_SUB(CURRENT_DATE(), INTERVAL 2 DAY)) s
ON t.click_id = s.click_id AND t.click_day >= DATE_SUB(CURRENT_DATE(), INTERVAL 5 DAY)
WHEN MATCHED THEN UPDATE SET amount = s.amount
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: same-window-other-spelling
MERGE mart.clicks t
USING (SELECT * FROM raw.clicks WHERE click_day >= DATE_SUB(CURRENT_DATE(), INTERVAL 7 DAY)) s
ON t.click_id = s.click_id AND t.click_day > CURRENT_DATE() - 8
WHEN MATCHED THEN UPDATE SET amount = s.amount
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: wipes-history
MERGE mart.clicks t
USING (SELECT * FROM raw.clicks WHERE click_day >= DATE_SUB(CURRENT_DATE(), INTERVAL 2 DAY)) s
ON t.click_id = s.click_id
WHEN MATCHED THEN UPDATE SET amount = s.amount
WHEN NOT MATCHED THEN INSERT ROW
WHEN NOT MATCHED BY SOURCE THEN DELETE;
-- expect: by-source-scan, deletes-outside-window

-- case: overwrite-aligned
MERGE mart.clicks t
USING (SELECT * FROM raw.clicks WHERE click_day >= DATE_SUB(CURRENT_DATE(), INTERVAL 3 DAY)) s
ON FALSE
WHEN NOT MATCHED BY SOURCE AND t.click_day >= DATE_SUB(CURRENT_DATE(), INTERVAL 3 DAY) THEN DELETE
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: checkpoint
DECLARE resume DATE DEFAULT (SELECT MAX(click_day) - 2 FROM mart.clicks);
DELETE FROM mart.clicks WHERE click_day >= resume;
INSERT INTO mart.clicks SELECT * FROM raw.clicks WHERE click_day >= resume;
-- expect: nothing
-- note: watermark-scan

-- case: checkpoint-off-by-one
DECLARE resume DATE DEFAULT (SELECT MAX(click_day) - 2 FROM mart.clicks);
DELETE FROM mart.clicks WHERE click_day >= resume;
INSERT INTO mart.clicks SELECT * FROM raw.clicks WHERE click_day > resume;
-- expect: deletes-outside-window

-- case: filtered-on-another-column
MERGE mart.clicks t
USING (SELECT click_id, click_day, shop_id, amount FROM stage.clicks WHERE loaded_at >= TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 1 DAY)) s
ON t.click_id = s.click_id
WHEN MATCHED THEN UPDATE SET amount = s.amount
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: unbounded-merge
-- fix: unsafe
-- fixed: IN UNNEST(clicks_days)

-- case: append-overlap
INSERT INTO mart.clicks SELECT * FROM raw.clicks WHERE click_day >= DATE_SUB(CURRENT_DATE(), INTERVAL 3 DAY);
-- expect: overlapping-append

-- case: source-read-whole
MERGE mart.clicks t
USING raw.clicks s
ON t.click_id = s.click_id AND t.click_day >= @since
WHEN MATCHED THEN UPDATE SET amount = s.amount;
-- expect: unbounded-source

-- case: retention-beside-append
DELETE FROM mart.clicks WHERE click_day < DATE_SUB(CURRENT_DATE(), INTERVAL 400 DAY);
INSERT INTO mart.clicks SELECT * FROM raw.clicks WHERE click_day = DATE_SUB(CURRENT_DATE(), INTERVAL 1 DAY);
-- expect: nothing

-- case: staged-source-is-unknown
MERGE mart.clicks t
USING stage.clicks s
ON t.click_id = s.click_id AND t.click_day >= DATE_SUB(CURRENT_DATE(), INTERVAL 3 DAY)
WHEN MATCHED THEN UPDATE SET amount = s.amount
WHEN NOT MATCHED THEN INSERT (click_id, click_day, shop_id, amount) VALUES (click_id, click_day, shop_id, amount);
-- expect: nothing

-- case: format-out-of-order
UPDATE mart.clicks SET amount = 0 WHERE FORMAT_DATE('%d-%m-%Y', click_day) >= '02-03-2026';
-- expect: wrapped-partition-column
-- fix: manual
