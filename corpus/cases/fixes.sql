-- The text and the grade of fixes. Expectations are model-labelled.
CREATE TABLE mart.clicks (click_id INT64, click_day DATE, shop_id INT64, amount NUMERIC) PARTITION BY click_day;
CREATE TABLE raw.clicks LIKE mart.clicks;
CREATE TABLE mart.monthly LIKE mart.clicks PARTITION BY DATE_TRUNC(click_day, MONTH);
CREATE TABLE mart.calls (call_id INT64, began TIMESTAMP, seconds INT64) PARTITION BY DATE(began);
CREATE TABLE raw.calls LIKE mart.calls;
CREATE TABLE mart.daily (day DATE, total INT64) PARTITION BY day;
CREATE TABLE mart.lockers (depot_no INT64, slot INT64) PARTITION BY RANGE_BUCKET(depot_no, GENERATE_ARRAY(0, 900, 30));
CREATE TABLE stage.clicks (click_id INT64, click_day DATE, shop_id INT64, amount NUMERIC, loaded_at TIMESTAMP);
CREATE TABLE stage.calendar (day DATE, is_recent BOOL);

-- case: rounded-to-the-day
MERGE mart.calls t USING (SELECT * FROM raw.calls WHERE began >= TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 6 HOUR)) s
ON t.call_id = s.call_id
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: unbounded-merge
-- fixed: t.began >= TIMESTAMP_TRUNC(TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 6 HOUR), DAY)

-- case: rounded-to-the-month
MERGE mart.monthly t USING (SELECT * FROM raw.clicks WHERE click_day = @run_date) s
ON t.click_id = s.click_id
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: unbounded-merge
-- fixed: t.click_day >= DATE_TRUNC(@run_date, MONTH) AND t.click_day < DATE_ADD(DATE_TRUNC(@run_date, MONTH), INTERVAL 1 MONTH)

-- case: stable-partition
-- config: tables."mart.clicks".stable_partition = true
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day = @day) s
ON t.click_id = s.click_id
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: unbounded-merge
-- fix: safe
-- fixed: t.click_day = @day

-- case: through-a-cast
MERGE mart.daily t USING (SELECT DATE(began) AS day, COUNT(*) FROM raw.calls WHERE began >= @start GROUP BY 1) s
ON t.day = s.day
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- note: join-only-bound
-- fix: safe
-- fixed: t.day >= DATE(@start)

-- case: from-days-to-times
MERGE mart.calls t USING (SELECT * FROM stage.calendar WHERE day >= @day) s
ON DATE(t.began) = s.day
WHEN MATCHED THEN DELETE;
-- expect: nothing
-- note: wrapped-partition-column
-- fix: safe
-- fixed: t.began >= TIMESTAMP(@day)

-- case: the-expression-that-is-equated
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= @day) s
ON t.click_id = s.click_id AND t.click_day = s.click_day - 1
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- note: join-only-bound
-- fixed: t.click_day >= DATE_SUB(@day, INTERVAL 1 DAY)

-- case: widest-union-branch
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 2 UNION ALL SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 9) s
ON t.click_id = s.click_id AND t.click_day = s.click_day
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- note: join-only-bound
-- fixed: AND t.click_day >= CURRENT_DATE() - 9

-- case: union-branches-on-two-anchors
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= @a UNION ALL SELECT * FROM raw.clicks WHERE click_day >= @b) s
ON t.click_id = s.click_id AND t.click_day = s.click_day
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- note: join-only-bound
-- fixed: (t.click_day >= @a OR t.click_day >= @b)

-- case: null-safe-match
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= @day OR click_day IS NULL) s
ON t.click_id = s.click_id AND (t.click_day = s.click_day OR (t.click_day IS NULL AND s.click_day IS NULL))
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- note: join-only-bound
-- fix: safe
-- fixed: (t.click_day >= @day OR t.click_day IS NULL)

-- case: insert-condition-is-no-window
MERGE mart.clicks t USING (SELECT * EXCEPT (loaded_at) FROM stage.clicks) s
ON t.click_id = s.click_id AND t.click_day = s.click_day
WHEN MATCHED THEN DELETE WHEN NOT MATCHED AND s.click_day >= @day THEN INSERT ROW;
-- expect: join-only-bound
-- fix: unsafe
-- fixed: IN UNNEST(clicks_days)

-- case: bound-from-a-cte
MERGE mart.clicks t USING (WITH k AS (SELECT @day AS d) SELECT * EXCEPT (loaded_at) FROM stage.clicks WHERE click_day >= (SELECT d FROM k)) s
ON t.click_id = s.click_id AND t.click_day = s.click_day
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- note: join-only-bound
-- fix: unsafe
-- fixed: IN UNNEST(clicks_days)

-- case: variable-hidden-by-a-target-column
DECLARE amount DATE DEFAULT @day;
MERGE mart.clicks t USING (SELECT day FROM stage.calendar WHERE day >= amount) s
ON t.click_day = s.day
WHEN MATCHED THEN DELETE;
-- expect: nothing
-- note: join-only-bound
-- fix: unsafe
-- fixed: IN UNNEST(clicks_days)

-- case: staged-clock-is-widened
CREATE TEMP TABLE b AS SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 2;
MERGE mart.clicks t USING (SELECT * FROM b) s
ON t.click_id = s.click_id AND t.click_day = s.click_day
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: join-only-bound
-- fix: safe
-- fixed: t.click_day >= DATE_SUB(CURRENT_DATE() - 2, INTERVAL 1 DAY)

-- case: staged-variable-is-not
DECLARE d DEFAULT CURRENT_DATE() - 2;
CREATE TEMP TABLE b AS SELECT * FROM raw.clicks WHERE click_day >= d;
MERGE mart.clicks t USING (SELECT * FROM b) s
ON t.click_id = s.click_id AND t.click_day = s.click_day
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: join-only-bound
-- fixed: AND t.click_day >= d

-- case: load-date-moves
MERGE mart.clicks t USING (SELECT click_id, CURRENT_DATE(), shop_id, amount FROM raw.clicks WHERE click_day >= @day) s
ON t.click_id = s.click_id
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: unbounded-merge
-- fix: manual
-- says: set anew by each load

-- case: array-parameter
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day IN UNNEST(@days)) s
ON t.click_id = s.click_id AND t.click_day = s.click_day
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- note: join-only-bound
-- fixed: t.click_day IN UNNEST(@days)

-- case: update-from
UPDATE mart.clicks t SET amount = s.amount FROM raw.clicks s WHERE t.click_id = s.click_id AND t.click_day = s.click_day AND s.click_day >= @day;
-- expect: nothing
-- note: join-only-bound
-- fix: safe
-- fixed: AND t.click_day >= @day;

-- case: keeps-layout-and-case
merge mart.calls t using (select * from raw.calls where began >= @start) s
  on t.call_id = s.call_id
  and t.began = s.began -- the key
when not matched then insert row;
-- expect: nothing
-- note: join-only-bound
-- fixed:   and t.began >= timestamp_trunc(@start, day) -- the key

-- case: top-level-or-gets-parentheses
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= @day) s
ON t.click_day = s.click_day AND t.click_id = s.click_id OR t.click_day = s.click_day AND t.shop_id = s.shop_id
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- note: join-only-bound
-- fixed: t.shop_id = s.shop_id) AND t.click_day >= @day

-- case: month-format
DELETE mart.clicks WHERE FORMAT_DATE('%Y-%m', click_day) = '2026-02';
-- expect: wrapped-partition-column
-- fix: safe
-- fixed: click_day >= DATE '2026-02-01' AND click_day < DATE '2026-03-01'

-- case: format-of-a-timestamp
DELETE mart.calls WHERE NOT FORMAT_TIMESTAMP('%Y/%m/%d', began) <= '2026/02/03';
-- expect: wrapped-partition-column
-- fixed: NOT began < TIMESTAMP '2026-02-04'

-- case: unordered-format-under-in
DELETE mart.clicks WHERE FORMAT_DATE('%d-%m-%Y', click_day) IN ('02-03-2026', '01-04-2026');
-- expect: wrapped-partition-column
-- fix: safe
-- fixed: click_day IN (DATE '2026-03-02', DATE '2026-04-01')

-- case: literal-that-does-not-format-back
DELETE mart.clicks WHERE CAST(click_day AS STRING) = '2026-3-2';
-- expect: wrapped-partition-column
-- fix: manual

-- case: format-against-a-parameter
DELETE mart.clicks WHERE FORMAT_DATE('%Y%m%d', click_day) = @suffix;
-- expect: wrapped-partition-column
-- fix: manual

-- case: operator-arithmetic
DELETE mart.calls WHERE began + INTERVAL 6 HOUR >= @start;
-- expect: wrapped-partition-column
-- fixed: began >= TIMESTAMP_SUB(@start, INTERVAL 6 HOUR)

-- case: unix-seconds
DELETE mart.calls WHERE UNIX_SECONDS(began) > 1767225600;
-- expect: wrapped-partition-column
-- fixed: began >= TIMESTAMP '2026-01-01 00:00:01'

-- case: comment-inside-the-test
DELETE mart.clicks WHERE CAST(click_day AS STRING) /* why */ = '2026-03-02';
-- expect: wrapped-partition-column
-- fix: manual

-- case: lift-first
DELETE mart.clicks WHERE click_day >= (SELECT MIN(click_day) FROM stage.clicks) - 1;
-- expect: subquery-bound
-- fix: unsafe
-- fixed: DECLARE click_day_bound DATE DEFAULT (SELECT MIN(click_day) FROM stage.clicks) - 1;

-- case: lift-after-another-statement
DELETE stage.clicks WHERE amount < 0;
DELETE mart.clicks WHERE click_day >= (SELECT MIN(click_day) FROM stage.clicks);
-- expect: subquery-bound
-- fixed: DECLARE click_day_bound DATE;
-- fixed: SET click_day_bound = (SELECT

-- case: lift-a-list
DELETE mart.clicks WHERE click_day IN (SELECT click_day FROM stage.clicks);
-- expect: subquery-bound
-- fixed: click_day IN UNNEST(click_day_values)

-- case: correlated-subquery-stays
DELETE mart.clicks t WHERE click_day < (SELECT MAX(s.click_day) FROM stage.clicks s WHERE s.shop_id = t.shop_id);
-- expect: subquery-bound
-- fix: manual

-- case: subquery-on-a-cte-stays
INSERT mart.daily WITH w AS (SELECT MAX(day) AS d FROM stage.calendar) SELECT click_day, 1 FROM raw.clicks WHERE click_day > (SELECT d FROM w);
-- expect: subquery-bound
-- fix: manual

-- case: other-time-zone
SET @@time_zone = 'Asia/Tokyo';
DELETE mart.calls WHERE FORMAT_TIMESTAMP('%Y', began) = '2026';
-- expect: wrapped-partition-column
-- fix: manual

-- case: bound-beside-a-null-safe-operator-is-added-once
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day >= @day) s
ON t.click_id IS NOT DISTINCT FROM s.click_id AND t.click_day = s.click_day
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- fixed: s.click_day AND t.click_day >= @day

-- case: hole-may-be-a-list
MERGE mart.clicks t USING (SELECT * FROM raw.clicks WHERE click_day IN ({{ days }})) s
ON t.click_id = s.click_id AND t.click_day = s.click_day
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- fixed: AND t.click_day IN ({{ days }})

-- case: list-hole-has-no-range
DELETE mart.calls WHERE SAFE_CAST(began AS DATE) IN ('{{ days }}');
-- expect: wrapped-partition-column
-- fix: manual

-- case: name-that-may-be-correlated
DELETE mart.clicks WHERE click_day < (SELECT MAX(cutoff) FROM x.retention WHERE tenant = shop_id);
-- expect: subquery-bound
-- fix: manual

-- case: positional-parameters-keep-their-order
DELETE mart.clicks WHERE shop_id = ? AND click_day > (SELECT MAX(click_day) FROM stage.clicks WHERE amount = ?);
-- expect: subquery-bound
-- fix: manual

-- case: window-from-a-view
CREATE VIEW raw.recent AS SELECT * FROM raw.clicks WHERE click_day >= CURRENT_DATE() - 3;
MERGE mart.clicks t USING raw.recent s ON t.click_id = s.click_id AND t.click_day = s.click_day WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- note: join-only-bound
-- fix: unsafe

-- case: test-that-is-never-true
DELETE mart.clicks WHERE DATE_TRUNC(click_day + 0, MONTH) = '2026-01-15';
-- expect: wrapped-partition-column
-- fix: manual

-- case: upper-bound-through-a-cast
MERGE mart.daily t USING (SELECT DATE(began) AS day, 1 FROM raw.calls WHERE began >= @low AND began < @high) s
ON t.day = s.day WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- fixed: t.day BETWEEN DATE(@low) AND DATE(@high)

-- case: the-newest-version-of-a-key-moves
-- config: [tables."d.people"]
-- config: partition_by = "day"
MERGE d.people t USING (SELECT id, DATE(loaded_at) AS day FROM d.feed WHERE DATE(loaded_at) >= CURRENT_DATE() - 7
QUALIFY ROW_NUMBER() OVER (PARTITION BY id ORDER BY loaded_at DESC) = 1) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT ROW;
-- expect: unbounded-merge
-- fix: manual

-- case: the-date-of-an-event-does-not
-- config: [tables."d.people"]
-- config: partition_by = "day"
MERGE d.people t USING (SELECT id, DATE(born_at) AS day FROM d.feed WHERE DATE(born_at) >= CURRENT_DATE() - 7
QUALIFY ROW_NUMBER() OVER (PARTITION BY id ORDER BY loaded_at DESC) = 1) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT ROW;
-- expect: unbounded-merge
-- fix: unsafe

-- case: the-start-of-history-is-no-bound
-- config: [tables."d.people"]
-- config: partition_by = "day"
MERGE d.people t USING (SELECT id, day FROM d.feed WHERE day >= '2023-07-17' AND captured >= CURRENT_DATE() - 1) s
ON t.id = s.id WHEN NOT MATCHED THEN INSERT ROW;
-- expect: unbounded-merge
-- fix: unsafe
-- fixed: IN UNNEST(people_days)

-- case: a-fixed-start-alone-is-one
-- config: [tables."d.people"]
-- config: partition_by = "day"
MERGE d.people t USING (SELECT id, day FROM d.feed WHERE day >= '2023-07-17') s
ON t.id = s.id WHEN NOT MATCHED THEN INSERT ROW;
-- expect: unbounded-merge
-- fix: unsafe

-- case: a-day-in-a-zone-by-truncation
DECLARE d DATE DEFAULT @day;
DELETE mart.calls WHERE TIMESTAMP_TRUNC(began, DAY, 'Pacific/Auckland') = TIMESTAMP(d, 'Pacific/Auckland');
-- expect: nothing
-- fixed: began >= TIMESTAMP(d, 'Pacific/Auckland') AND began < TIMESTAMP(DATE_ADD(d, INTERVAL 1 DAY), 'Pacific/Auckland')

-- case: a-zone-on-a-column-of-unknown-type
MERGE mart.daily t USING (SELECT DATE(rung_at, 'America/Denver') AS day, 1 FROM x.rings WHERE rung_at >= '2025-07-01') s
ON t.day = s.day WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- fixed: t.day >= DATE '2025-06-30'

-- case: no-day-follows-the-last
DECLARE last DATE DEFAULT '9999-12-31';
DELETE mart.calls WHERE SAFE_CAST(began AS DATE) BETWEEN '2025-01-01' AND last;
-- expect: wrapped-partition-column
-- fix: manual
-- avoids: DATE_ADD

-- case: a-function-may-read-what-has-changed
CREATE OR REPLACE TABLE stage.fresh AS SELECT * FROM raw.clicks WHERE click_day >= x.resume_day();
DELETE x.marks WHERE TRUE;
MERGE mart.clicks t USING stage.fresh s ON t.click_id = s.click_id AND t.click_day = s.click_day WHEN NOT MATCHED THEN INSERT ROW;
-- expect: join-only-bound
-- fixed: t.click_day IN UNNEST(clicks_days)
-- avoids: resume_day

-- case: a-refill-that-is-rolled-back
CREATE OR REPLACE TABLE stage.fresh AS SELECT * FROM stage.clicks;
BEGIN TRANSACTION;
DELETE stage.fresh WHERE TRUE;
INSERT stage.fresh SELECT * FROM stage.clicks WHERE click_day >= @day;
ROLLBACK;
MERGE mart.clicks t USING stage.fresh s ON t.click_id = s.click_id AND t.click_day = s.click_day WHEN MATCHED THEN DELETE;
-- expect: join-only-bound
-- fix: unsafe
-- fixed: IN UNNEST(clicks_days)

-- case: nothing-goes-before-a-row-count
DELETE x.marks WHERE TRUE;
UPDATE mart.clicks SET amount = @@row_count WHERE click_day = (SELECT MAX(click_day) FROM stage.clicks);
-- expect: subquery-bound
-- fix: manual

-- case: a-variable-of-unknown-type
DELETE mart.calls WHERE began >= (SELECT DATE_SUB(MAX(rung_at), INTERVAL 1 DAY) FROM x.rings);
-- expect: subquery-bound
-- fixed: DECLARE began_bound DEFAULT (SELECT
