-- Windows through lineage, variables and statements. Expectations are model-labelled.
CREATE TABLE mart.clicks (click_id INT64, click_day DATE, shop_id INT64, amount NUMERIC) PARTITION BY click_day;
CREATE TABLE raw.clicks LIKE mart.clicks;
CREATE TABLE mart.monthly LIKE mart.clicks PARTITION BY DATE_TRUNC(click_day, MONTH);
CREATE TABLE mart.calls (call_id INT64, began TIMESTAMP, seconds INT64) PARTITION BY DATE(began);
CREATE TABLE raw.calls LIKE mart.calls;
CREATE TABLE mart.daily (day DATE, total INT64) PARTITION BY day;
CREATE TABLE mart.lockers (depot_no INT64, slot INT64) PARTITION BY RANGE_BUCKET(depot_no, GENERATE_ARRAY(0, 900, 30));
CREATE TABLE stage.clicks (click_id INT64, click_day DATE, shop_id INT64, amount NUMERIC, loaded_at TIMESTAMP);
CREATE TABLE stage.calendar (day DATE, is_recent BOOL);

-- case: a-week-is-seven-days
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= DATE_SUB(CURRENT_DATE(), INTERVAL 1 WEEK)) s
ON t.click_id = s.click_id AND t.click_day >= CURRENT_DATE() - 7
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- window: mart.clicks click_day from 7 days before today onward

-- case: a-week-is-not-six-days
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= DATE_SUB(CURRENT_DATE(), INTERVAL 1 WEEK)) s
ON t.click_id = s.click_id AND t.click_day > CURRENT_DATE() - 7
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: bound-narrower-than-source
-- says: matches the last 6 days but loads the last 7 days
-- fixed: t.click_day >= DATE_SUB(CURRENT_DATE(), INTERVAL 1 WEEK)

-- case: shift-inside-or-outside-a-cast
MERGE mart.calls t USING (SELECT * FROM raw.calls WHERE began >= TIMESTAMP_SUB(TIMESTAMP(CURRENT_DATE()), INTERVAL 72 HOUR)) s
ON t.call_id = s.call_id AND t.began >= TIMESTAMP(DATE_SUB(CURRENT_DATE(), INTERVAL 3 DAY))
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: midnight-against-now
MERGE mart.calls t USING (SELECT * FROM raw.calls WHERE DATE(began) >= CURRENT_DATE() - 3) s
ON t.call_id = s.call_id AND t.began >= TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 3 DAY)
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: bound-narrower-than-source
-- fix: unsafe

-- case: now-against-midnight
MERGE mart.calls t USING (SELECT * FROM raw.calls WHERE began >= TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 3 DAY)) s
ON t.call_id = s.call_id AND DATE(t.began) >= CURRENT_DATE() - 3
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: date-diff
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 5) s
ON t.click_id = s.click_id AND DATE_DIFF(CURRENT_DATE(), t.click_day, DAY) <= 4
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: bound-narrower-than-source

-- case: date-diff-equal
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 5) s
ON t.click_id = s.click_id AND DATE_DIFF(CURRENT_DATE(), t.click_day, DAY) < 6
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: start-of-month
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 3) s
ON t.click_id = s.click_id AND t.click_day >= DATE_TRUNC(CURRENT_DATE(), MONTH)
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: bound-narrower-than-source

-- case: zone-behind-utc
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE('America/Chicago') - 3) s
ON t.click_id = s.click_id AND t.click_day >= CURRENT_DATE() - 3
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: bound-narrower-than-source

-- case: zone-ahead-of-utc
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE('Asia/Tokyo') - 3) s
ON t.click_id = s.click_id AND t.click_day >= CURRENT_DATE() - 3
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: same-zone-up-to-today
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE('America/Chicago') - 3) s
ON t.click_id = s.click_id AND t.click_day BETWEEN CURRENT_DATE('America/Chicago') - 3 AND CURRENT_DATE('America/Chicago')
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: bound-stops-yesterday
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 3) s
ON t.click_id = s.click_id AND t.click_day BETWEEN CURRENT_DATE() - 3 AND CURRENT_DATE() - 1
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: bound-narrower-than-source

-- case: different-anchors
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= @a) s
ON t.click_id = s.click_id AND t.click_day >= @b
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: same-hole
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= DATE_SUB('{{ ds }}', INTERVAL 2 DAY)) s
ON t.click_id = s.click_id AND t.click_day >= '{{ds}}'
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: bound-narrower-than-source

-- case: no-layout-needed
MERGE x.mart t USING (SELECT * FROM x.raw WHERE day >= CURRENT_DATE() - 5) s
ON t.id = s.id AND t.day >= CURRENT_DATE() - 2
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: bound-narrower-than-source

-- case: integer-ranges
MERGE mart.lockers t USING (SELECT * FROM x.lockers WHERE depot_no >= 30) s
ON t.slot = s.slot AND t.depot_no >= 60
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: bound-narrower-than-source

-- case: renamed-through-ctes
MERGE mart.clicks t USING (WITH a AS (SELECT click_id, click_day AS d FROM raw.clicks), b AS (SELECT * FROM a WHERE d >= CURRENT_DATE() - 5) SELECT click_id, d, 0, 0 FROM b) s
ON t.click_id = s.click_id AND t.click_day >= CURRENT_DATE() - 2
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: bound-narrower-than-source

-- case: a-name-proves-nothing
MERGE mart.clicks t USING (SELECT click_id, DATE(loaded_at) AS click_day, shop_id, amount FROM stage.clicks WHERE click_day >= CURRENT_DATE() - 5) s
ON t.click_id = s.click_id AND t.click_day >= CURRENT_DATE() - 2
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: wider-union-branch
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 2 UNION ALL SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 9) s
ON t.click_id = s.click_id AND t.click_day >= CURRENT_DATE() - 2
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: bound-narrower-than-source

-- case: unfiltered-union-branch
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 9 UNION ALL SELECT * EXCEPT (loaded_at) FROM stage.clicks) s
ON t.click_id = s.click_id AND t.click_day >= CURRENT_DATE() - 2
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: narrowed-by-the-insert-clause
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 9) s
ON t.click_id = s.click_id AND t.click_day >= CURRENT_DATE() - 2
WHEN NOT MATCHED AND s.click_day >= CURRENT_DATE() - 2 THEN INSERT ROW;
-- expect: nothing

-- case: nothing-is-inserted
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 9) s
ON t.click_id = s.click_id AND t.click_day >= CURRENT_DATE() - 2
WHEN MATCHED THEN DELETE;
-- expect: nothing

-- case: narrowed-by-a-calendar
MERGE mart.clicks t USING (SELECT c.* FROM raw.clicks c JOIN stage.calendar d ON d.day = c.click_day WHERE d.is_recent AND c.click_day >= CURRENT_DATE() - 30) s
ON t.click_id = s.click_id AND t.click_day >= CURRENT_DATE() - 2
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: narrowed-by-another-date
MERGE mart.clicks t USING (SELECT * EXCEPT (loaded_at) FROM stage.clicks WHERE click_day >= CURRENT_DATE() - 30 AND DATE(loaded_at) = CURRENT_DATE()) s
ON t.click_id = s.click_id AND t.click_day >= CURRENT_DATE() - 2
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: carried-forward
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day = @day UNION ALL SELECT * FROM mart.clicks WHERE click_day = @day - 1) s ON FALSE
WHEN NOT MATCHED BY SOURCE AND t.click_day = @day THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: variable-set-again
DECLARE d DATE DEFAULT CURRENT_DATE() - 5;
CREATE TEMP TABLE b AS SELECT * FROM raw.clicks WHERE click_day >= d;
SET d = d + 3;
MERGE mart.clicks t USING (SELECT * FROM b) s
ON t.click_id = s.click_id AND t.click_day >= d
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: bound-narrower-than-source
-- fix: manual

-- case: wider-on-every-branch
DECLARE d DATE;
IF @full THEN SET d = CURRENT_DATE() - 90; ELSE SET d = CURRENT_DATE() - 5; END IF;
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= d) s
ON t.click_id = s.click_id AND t.click_day >= CURRENT_DATE() - 2
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: bound-narrower-than-source

-- case: wider-on-one-branch
DECLARE d DATE DEFAULT CURRENT_DATE() - 2;
IF @full THEN SET d = CURRENT_DATE() - 90; END IF;
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= d) s
ON t.click_id = s.click_id AND t.click_day >= CURRENT_DATE() - 2
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: set-in-a-loop
DECLARE d DATE DEFAULT CURRENT_DATE() - 9;
LOOP
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= d) s
ON t.click_id = s.click_id AND t.click_day >= CURRENT_DATE() - 2
WHEN NOT MATCHED THEN INSERT ROW;
SET d = d + 1;
END LOOP;
-- expect: nothing

-- case: temp-table-filled-later
CREATE TEMP TABLE b (click_id INT64, d DATE, s INT64, a NUMERIC);
INSERT b SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 5;
MERGE mart.clicks t USING (SELECT * FROM b) s
ON t.click_id = s.click_id AND t.click_day >= CURRENT_DATE() - 2
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: bound-narrower-than-source

-- case: temp-table-updated
CREATE TEMP TABLE b AS SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 5;
UPDATE b SET click_day = CURRENT_DATE() WHERE TRUE;
MERGE mart.clicks t USING (SELECT * FROM b) s
ON t.click_id = s.click_id AND t.click_day >= CURRENT_DATE() - 2
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: overwrite-too-narrow
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 5) s ON FALSE
WHEN NOT MATCHED BY SOURCE AND t.click_day >= CURRENT_DATE() - 3 THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;
-- expect: bound-narrower-than-source
-- fixed: AND t.click_day >= CURRENT_DATE() - 5 THEN

-- case: overwrite-too-wide
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 3) s ON FALSE
WHEN NOT MATCHED BY SOURCE AND t.click_day >= CURRENT_DATE() - 5 THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;
-- expect: deletes-outside-window
-- fixed: AND t.click_day >= CURRENT_DATE() - 3 THEN

-- case: overwrite-without-a-bound
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 3) s ON FALSE
WHEN NOT MATCHED BY SOURCE THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;
-- expect: by-source-scan, deletes-outside-window
-- fix: unsafe
-- fixed: BY SOURCE AND t.click_day >= CURRENT_DATE() - 3 THEN

-- case: full-sync-from-a-fixed-start
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= '2020-01-01') s ON FALSE
WHEN NOT MATCHED BY SOURCE THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;
-- expect: by-source-scan

-- case: listed-partitions
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 1) s ON FALSE
WHEN NOT MATCHED BY SOURCE AND t.click_day IN (CURRENT_DATE(), CURRENT_DATE() - 1) THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: listed-partitions-with-a-gap
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 2) s ON FALSE
WHEN NOT MATCHED BY SOURCE AND t.click_day IN (CURRENT_DATE(), CURRENT_DATE() - 2) THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;
-- expect: bound-narrower-than-source

-- case: part-of-a-day
MERGE mart.calls t USING (SELECT * FROM raw.calls WHERE began >= TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 3 DAY)) s ON FALSE
WHEN NOT MATCHED BY SOURCE AND DATE(t.began) >= CURRENT_DATE() - 3 THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;
-- expect: partial-partition-overwrite

-- case: part-of-a-day-behind-a-group
MERGE mart.daily t USING (SELECT DATE(began) AS day, COUNT(*) FROM raw.calls WHERE began >= TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 3 DAY) GROUP BY 1) s ON FALSE
WHEN NOT MATCHED BY SOURCE AND t.day >= CURRENT_DATE() - 3 THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;
-- expect: partial-partition-overwrite

-- case: whole-days-behind-a-group
MERGE mart.daily t USING (SELECT DATE(began) AS day, COUNT(*) FROM raw.calls WHERE began >= TIMESTAMP(CURRENT_DATE() - 3) GROUP BY 1) s ON FALSE
WHEN NOT MATCHED BY SOURCE AND t.day >= CURRENT_DATE() - 3 THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: local-days-from-utc-days
MERGE mart.daily t USING (SELECT DATE(began, 'Asia/Tokyo') AS day, COUNT(*) FROM raw.calls WHERE DATE(began) >= CURRENT_DATE() - 3 GROUP BY 1) s ON FALSE
WHEN NOT MATCHED BY SOURCE AND t.day >= CURRENT_DATE() - 3 THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;
-- expect: partial-partition-overwrite

-- case: local-days-from-local-days
MERGE mart.daily t USING (SELECT DATE(began, 'Asia/Tokyo') AS day, COUNT(*) FROM raw.calls WHERE DATE(began, 'Asia/Tokyo') >= CURRENT_DATE() - 3 GROUP BY 1) s ON FALSE
WHEN NOT MATCHED BY SOURCE AND t.day >= CURRENT_DATE() - 3 THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: part-of-a-month
MERGE mart.daily t USING (SELECT DATE_TRUNC(click_day, MONTH), COUNT(*) FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 3 GROUP BY 1) s ON FALSE
WHEN NOT MATCHED BY SOURCE AND t.day >= DATE_TRUNC(CURRENT_DATE() - 3, MONTH) THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;
-- expect: partial-partition-overwrite

-- case: whole-month
MERGE mart.daily t USING (SELECT DATE_TRUNC(click_day, MONTH), COUNT(*) FROM raw.clicks WHERE click_day >= DATE_TRUNC(CURRENT_DATE(), MONTH) GROUP BY 1) s ON FALSE
WHEN NOT MATCHED BY SOURCE AND t.day = DATE_TRUNC(CURRENT_DATE(), MONTH) THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: parameter-may-be-midnight
MERGE mart.daily t USING (SELECT DATE(began) AS day, COUNT(*) FROM raw.calls WHERE began >= @start AND began < @stop GROUP BY 1) s ON FALSE
WHEN NOT MATCHED BY SOURCE AND t.day >= DATE(@start) AND t.day < DATE(@stop) THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: dynamic-overwrite-of-part-of-a-day
DECLARE days ARRAY<DATE>;
CREATE TEMP TABLE b AS SELECT * FROM raw.calls WHERE began >= TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 3 DAY);
SET (days) = (SELECT AS STRUCT ARRAY_AGG(DISTINCT DATE(began) IGNORE NULLS) FROM b);
MERGE mart.calls t USING (SELECT * FROM b) s ON FALSE
WHEN NOT MATCHED BY SOURCE AND DATE(t.began) IN UNNEST(days) THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;
-- expect: partial-partition-overwrite

-- case: dynamic-overwrite-of-whole-days
DECLARE days ARRAY<DATE>;
CREATE TEMP TABLE b AS SELECT * FROM raw.calls WHERE DATE(began) >= CURRENT_DATE() - 3;
SET (days) = (SELECT AS STRUCT ARRAY_AGG(DISTINCT DATE(began) IGNORE NULLS) FROM b);
MERGE mart.calls t USING (SELECT * FROM b) s ON FALSE
WHEN NOT MATCHED BY SOURCE AND DATE(t.began) IN UNNEST(days) THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- no note: overwrite-window-unproven

-- case: dynamic-overwrite-by-another-date
DECLARE days ARRAY<DATE>;
CREATE TEMP TABLE b AS SELECT * EXCEPT (loaded_at) FROM stage.clicks WHERE DATE(loaded_at) = CURRENT_DATE();
SET days = ARRAY(SELECT DISTINCT click_day FROM b);
MERGE mart.clicks t USING (SELECT * FROM b) s ON FALSE
WHEN NOT MATCHED BY SOURCE AND t.click_day IN UNNEST(days) THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;
-- expect: partial-partition-overwrite
-- says: going by its name

-- case: delete-narrower
DELETE mart.clicks WHERE click_day >= CURRENT_DATE() - 2;
INSERT mart.clicks SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 3;
-- expect: bound-narrower-than-source
-- fixed: DELETE mart.clicks WHERE click_day >= CURRENT_DATE() - 3;

-- case: delete-open-ended-for-one-day
DELETE mart.clicks WHERE click_day >= @day;
INSERT mart.clicks SELECT * FROM raw.clicks WHERE click_day = @day;
-- expect: deletes-outside-window
-- fixed: DELETE mart.clicks WHERE click_day = @day;

-- case: delete-on-literals
DELETE mart.clicks WHERE click_day >= '2026-01-01';
INSERT mart.clicks SELECT * FROM raw.clicks WHERE click_day >= '2026-02-01';
-- expect: deletes-outside-window

-- case: delete-of-one-shop
DELETE mart.clicks WHERE click_day >= CURRENT_DATE() - 9 AND shop_id = 1;
INSERT mart.clicks SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 3 AND shop_id = 1;
-- expect: deletes-outside-window

-- case: delete-of-another-shop
DELETE mart.clicks WHERE click_day >= CURRENT_DATE() - 9 AND shop_id = 2;
INSERT mart.clicks SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 3 AND shop_id = 1;
-- expect: nothing

-- case: two-inserts-share-a-delete
DELETE mart.clicks WHERE click_day >= CURRENT_DATE() - 9;
INSERT mart.clicks SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 3;
INSERT mart.clicks SELECT * FROM raw.clicks WHERE click_day BETWEEN CURRENT_DATE() - 9 AND CURRENT_DATE() - 4;
-- expect: nothing

-- case: delete-and-insert-on-other-branches
IF @a THEN DELETE mart.clicks WHERE click_day >= CURRENT_DATE() - 9;
ELSE INSERT mart.clicks SELECT * FROM raw.clicks WHERE click_day = CURRENT_DATE(); END IF;
-- expect: nothing

-- case: healthy-checkpoint
DECLARE d DEFAULT (SELECT IFNULL(MAX(click_day) - 2, '2020-01-01') FROM mart.clicks);
DELETE mart.clicks WHERE click_day >= d;
INSERT mart.clicks SELECT * FROM raw.clicks WHERE click_day >= d;
-- expect: nothing
-- no note: null-checkpoint

-- case: checkpoint-without-fallback
DECLARE d DEFAULT (SELECT MAX(click_day) FROM mart.clicks);
DELETE mart.clicks WHERE click_day >= d;
INSERT mart.clicks SELECT * FROM raw.clicks WHERE click_day >= d;
-- expect: nothing
-- note: null-checkpoint

-- case: newest-day-only
DECLARE d DEFAULT (SELECT MAX(click_day) FROM mart.clicks);
DELETE mart.clicks WHERE click_day = d;
INSERT mart.clicks SELECT * FROM raw.clicks WHERE click_day >= d;
-- expect: nothing

-- case: append-one-day
INSERT mart.calls SELECT * FROM raw.calls WHERE began >= TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 24 HOUR);
-- expect: nothing

-- case: append-a-day-and-an-hour
INSERT mart.calls SELECT * FROM raw.calls WHERE began >= TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 25 HOUR);
-- expect: overlapping-append

-- case: append-yesterday-and-today
INSERT mart.clicks SELECT * FROM raw.clicks WHERE click_day BETWEEN CURRENT_DATE() - 1 AND CURRENT_DATE();
-- expect: overlapping-append

-- case: append-what-is-missing
INSERT mart.clicks SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 3 AND click_id NOT IN (SELECT click_id FROM mart.clicks WHERE click_day >= CURRENT_DATE() - 3);
-- expect: nothing

-- case: append-after-retention
DELETE mart.clicks WHERE click_day < CURRENT_DATE() - 400;
INSERT mart.clicks SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 3;
-- expect: overlapping-append

-- case: watermark-on-another-column
DECLARE w DEFAULT (SELECT MAX(click_day) FROM mart.clicks);
INSERT mart.clicks SELECT * EXCEPT (loaded_at) FROM stage.clicks WHERE DATE(loaded_at) > w;
-- expect: watermark-mismatch

-- case: watermark-on-a-derived-column
DECLARE w DEFAULT (SELECT MAX(day) FROM mart.daily);
INSERT mart.daily SELECT DATE(began) AS day, COUNT(*) FROM raw.calls WHERE DATE(began) > w GROUP BY 1;
-- expect: watermark-edge

-- case: short-lookback
-- config: tables."raw.clicks".late_data = "72h"
DELETE mart.clicks WHERE click_day >= CURRENT_DATE() - 2;
INSERT mart.clicks SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 2;
-- expect: short-lookback

-- case: long-enough-lookback
-- config: tables."raw.clicks".late_data = "72h"
DELETE mart.clicks WHERE click_day >= CURRENT_DATE() - 3;
INSERT mart.clicks SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 3;
-- expect: nothing

-- case: lookback-from-a-parameter
-- config: tables."raw.clicks".late_data = "72h"
DELETE mart.clicks WHERE click_day = @day;
INSERT mart.clicks SELECT * FROM raw.clicks WHERE click_day = @day;
-- expect: nothing

-- case: analytics-export
INSERT mart.daily SELECT CURRENT_DATE() - 1, SUM(hits) FROM `p.analytics_123.events_*` WHERE _TABLE_SUFFIX = FORMAT_DATE('%Y%m%d', CURRENT_DATE() - 1);
-- expect: nothing
-- note: short-lookback

-- case: monthly-watermark-is-a-month-start
DECLARE w DEFAULT (SELECT IFNULL(MAX(day), '2020-01-01') FROM mart.daily);
DELETE mart.daily WHERE day >= w;
INSERT mart.daily SELECT DATE_TRUNC(click_day, MONTH), COUNT(*) FROM raw.clicks WHERE click_day >= w GROUP BY 1;
-- expect: nothing

-- case: source-up-to-now
DELETE mart.calls WHERE DATE(began) >= CURRENT_DATE() - 3;
INSERT mart.calls SELECT * FROM raw.calls WHERE began >= TIMESTAMP(CURRENT_DATE() - 3) AND began < CURRENT_TIMESTAMP();
-- expect: nothing

-- case: a-delete-by-age-from-integer-ranges
CREATE TABLE mart.rentals (depot_no INT64, rented_at TIMESTAMP) PARTITION BY RANGE_BUCKET(depot_no, GENERATE_ARRAY(0, 900, 30));
DELETE mart.rentals WHERE DATE(rented_at) < CURRENT_DATE() - 400;
-- expect: nothing
-- note: unbounded-delete

-- case: a-delete-by-key-from-integer-ranges
DELETE mart.lockers WHERE slot = 7;
-- expect: unbounded-delete

-- case: copies-are-removed-afterwards
INSERT mart.clicks SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 3;
MERGE mart.clicks t USING (SELECT DISTINCT * FROM mart.clicks WHERE click_day >= CURRENT_DATE() - 3) s ON FALSE
WHEN NOT MATCHED BY SOURCE AND t.click_day >= CURRENT_DATE() - 3 THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: retention-afterwards-removes-none
INSERT mart.clicks SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 3;
DELETE mart.clicks WHERE click_day < CURRENT_DATE() - 90;
-- expect: overlapping-append
