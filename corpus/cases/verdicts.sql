-- The verdict of one read in each statement. Expectations are model-labelled from docs/pruning.md.
CREATE TABLE ds.rides (ride_id INT64, ride_day DATE, booked_day DATE, fare NUMERIC) PARTITION BY ride_day;
CREATE TABLE ds.batch (ride_id INT64, ride_day DATE, booked_day DATE, fare NUMERIC) PARTITION BY ride_day;
CREATE TABLE ds.pings (ping_id INT64, seen_at TIMESTAMP, volts FLOAT64) PARTITION BY DATE(seen_at);
CREATE TABLE ds.ping_batch (ping_id INT64, seen_at TIMESTAMP, volts FLOAT64);
CREATE TABLE ds.rides_cl (ride_id INT64, ride_day DATE, booked_day DATE, fare NUMERIC) PARTITION BY ride_day CLUSTER BY ride_id;
CREATE TABLE ds.feed (msg_id INT64, sent_day DATE, body STRING) PARTITION BY _PARTITIONDATE;
CREATE TABLE ds.shifts (shift_id INT64, began DATETIME, hours FLOAT64) PARTITION BY DATETIME_TRUNC(began, DAY);
CREATE TABLE ds.shift_batch (shift_id INT64, began DATETIME, hours FLOAT64);
CREATE TABLE ds.lockers (depot_no INT64, slot INT64, busy BOOL) PARTITION BY RANGE_BUCKET(depot_no, GENERATE_ARRAY(0, 900, 30));
CREATE TABLE ds.locker_batch (depot_no INT64, slot INT64, busy BOOL);
CREATE TABLE ds.rides_req (ride_id INT64, ride_day DATE, booked_day DATE, fare NUMERIC) PARTITION BY ride_day OPTIONS (require_partition_filter = TRUE);
CREATE TABLE ds.hits_20250504 (visitor STRING, hit_day DATE);

-- case: update-relative-date
-- An expression over the current date is a plan-time constant.
UPDATE ds.rides SET fare = 0 WHERE ride_day >= DATE_SUB(CURRENT_DATE(), INTERVAL 5 DAY);
-- verdict: ds.rides pruned

-- case: delete-variable-from-subquery
-- A variable is constant for the statement even when a query filled it.
DECLARE newest DATE DEFAULT (SELECT MAX(ride_day) FROM ds.batch);
DELETE FROM ds.rides WHERE ride_day = newest;
-- verdict: ds.rides pruned

-- case: delete-in-unnest-variable
-- An array variable acts as a constant list.
DECLARE touched ARRAY<DATE> DEFAULT (SELECT ARRAY_AGG(DISTINCT ride_day IGNORE NULLS) FROM ds.batch);
DELETE FROM ds.rides WHERE ride_day IN UNNEST(touched);
-- verdict: ds.rides pruned

-- case: variable-hidden-by-column
-- The column wins over the variable of the same name, so two columns are compared.
DECLARE booked_day DATE DEFAULT DATE '2025-05-01';
UPDATE ds.rides SET fare = 0 WHERE ride_day >= booked_day;
-- verdict: ds.rides full

-- case: update-query-parameter
-- A parameter is supplied before planning, though no measurement was found.
UPDATE ds.rides SET fare = 0 WHERE ride_day = @run_day;
-- verdict: ds.rides pruned

-- case: join-to-one-constant-row
-- A single row of constants is folded into the join condition.
SELECT SUM(r.fare) FROM ds.rides r JOIN (SELECT DATE '2025-05-04' AS pick) k ON r.ride_day = k.pick;
-- verdict: ds.rides pruned

-- case: insert-watermark-subquery-source
-- The watermark comes from table data, so the source is not pruned.
INSERT INTO ds.rides SELECT * FROM ds.batch WHERE ride_day > (SELECT MAX(ride_day) FROM ds.rides);
-- verdict: ds.batch full

-- case: in-subquery-of-constant
-- Unlike the scalar form, IN with a subquery is not folded.
SELECT SUM(fare) FROM ds.rides WHERE ride_day IN (SELECT DATE '2025-05-04');
-- verdict: ds.rides full

-- case: delete-exists-on-partition
-- A correlated match on the partition column gives no constant bound.
DELETE FROM ds.rides r WHERE EXISTS (SELECT 1 FROM ds.batch b WHERE b.ride_day = r.ride_day);
-- verdict: ds.rides full

-- case: merge-good-wrapper-dynamic-value
-- The wrapper is fine, but the other side is not constant.
MERGE ds.pings t USING ds.ping_batch s ON DATE(t.seen_at) = DATE(s.seen_at) AND t.ping_id = s.ping_id WHEN MATCHED THEN UPDATE SET volts = s.volts WHEN NOT MATCHED THEN INSERT ROW;
-- verdict: ds.pings full

-- case: update-from-join-only
-- UPDATE with FROM is a join and has no constant bound here.
UPDATE ds.rides t SET fare = s.fare FROM ds.batch s WHERE t.ride_day = s.ride_day AND t.ride_id = s.ride_id;
-- verdict: ds.rides full

-- case: merge-clustered-partition-equality
-- Clustered targets have shown run-time savings, with no guarantee.
MERGE ds.rides_cl t USING ds.batch s ON t.ride_day = s.ride_day AND t.ride_id = s.ride_id WHEN MATCHED THEN UPDATE SET fare = s.fare WHEN NOT MATCHED THEN INSERT ROW;
-- verdict: ds.rides_cl runtime

-- case: select-clustered-subquery-bound
-- Nothing prunes at plan time; a saving on a clustered table is extrapolated from MERGE reports.
SELECT SUM(fare) FROM ds.rides_cl WHERE ride_day = (SELECT MAX(ride_day) FROM ds.batch);
-- verdict: ds.rides_cl runtime

-- case: ingestion-partitiondate
-- The pseudo-column is the partition column.
DELETE FROM ds.feed WHERE _PARTITIONDATE = DATE '2025-05-04' AND msg_id < 0;
-- verdict: ds.feed pruned

-- case: ingestion-partitiontime
-- Either pseudo-column prunes a daily ingestion-time table.
UPDATE ds.feed SET body = '' WHERE _PARTITIONTIME >= TIMESTAMP '2025-05-01';
-- verdict: ds.feed pruned

-- case: date-of-timestamp
-- DATE over a timestamp column keeps pruning.
UPDATE ds.pings SET volts = 0 WHERE DATE(seen_at) = DATE '2025-05-04';
-- verdict: ds.pings pruned

-- case: cast-timestamp-to-date
-- A plain cast to DATE keeps pruning.
UPDATE ds.pings SET volts = 0 WHERE CAST(seen_at AS DATE) >= DATE '2025-05-01';
-- verdict: ds.pings pruned

-- case: timestamp-add-on-column
-- TIMESTAMP_ADD with a constant interval is supported.
UPDATE ds.pings SET volts = 0 WHERE TIMESTAMP_ADD(seen_at, INTERVAL 6 HOUR) >= TIMESTAMP '2025-05-01';
-- verdict: ds.pings pruned

-- case: date-diff-on-column
-- DATE_DIFF against a constant is supported.
UPDATE ds.rides SET fare = 0 WHERE DATE_DIFF(ride_day, DATE '2025-05-04', DAY) = 0;
-- verdict: ds.rides pruned

-- case: format-timestamp-iso-day
-- This is one of the three supported formats.
UPDATE ds.pings SET volts = 0 WHERE FORMAT_TIMESTAMP('%F', seen_at) = '2025-05-04';
-- verdict: ds.pings pruned

-- case: date-with-time-zone
-- A constant time zone keeps pruning.
UPDATE ds.pings SET volts = 0 WHERE DATE(seen_at, 'Europe/Lisbon') = DATE '2025-05-04';
-- verdict: ds.pings pruned

-- case: timestamp-of-date-column
-- TIMESTAMP over a DATE column prunes, unlike over a TIMESTAMP column.
UPDATE ds.rides SET fare = 0 WHERE TIMESTAMP(ride_day) >= TIMESTAMP '2025-05-01';
-- verdict: ds.rides pruned

-- case: date-of-datetime-column
-- DATE over a DATETIME column prunes.
SELECT SUM(hours) FROM ds.shifts WHERE DATE(began) = DATE '2025-05-04';
-- verdict: ds.shifts pruned

-- case: overwrite-datetime-trunc
-- DATETIME_TRUNC scanned everything in 2021 and 2023 although it is the declared partition expression.
MERGE ds.shifts t USING ds.shift_batch s ON FALSE WHEN NOT MATCHED BY SOURCE AND DATETIME_TRUNC(t.began, DAY) IN (DATETIME '2025-05-04 00:00:00') THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;
-- verdict: ds.shifts full

-- case: overwrite-timestamp-of-trunc
-- The redundant outer TIMESTAMP call defeats pruning.
DECLARE days ARRAY<TIMESTAMP> DEFAULT [TIMESTAMP '2025-05-04'];
MERGE ds.pings t USING ds.ping_batch s ON FALSE WHEN NOT MATCHED BY SOURCE AND TIMESTAMP(TIMESTAMP_TRUNC(t.seen_at, DAY)) IN UNNEST(days) THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;
-- verdict: ds.pings full

-- case: datetime-of-timestamp
-- The DATETIME constructor defeats pruning.
UPDATE ds.pings SET volts = 0 WHERE DATETIME(seen_at) >= DATETIME '2025-05-01 00:00:00';
-- verdict: ds.pings full

-- case: safe-cast-to-date
-- SAFE_CAST was refused where CAST was accepted.
UPDATE ds.pings SET volts = 0 WHERE SAFE_CAST(seen_at AS DATE) = DATE '2025-05-04';
-- verdict: ds.pings full

-- case: format-date-iso-day
-- FORMAT_DATE fails even with a format that works for FORMAT_TIMESTAMP.
UPDATE ds.rides SET fare = 0 WHERE FORMAT_DATE('%Y-%m-%d', ride_day) = '2025-05-04';
-- verdict: ds.rides full

-- case: format-timestamp-month
-- This format is not one of the supported three.
UPDATE ds.pings SET volts = 0 WHERE FORMAT_TIMESTAMP('%Y-%m', seen_at) = '2025-05';
-- verdict: ds.pings full

-- case: ifnull-around-column
-- IFNULL around the column defeats pruning.
UPDATE ds.pings SET volts = 0 WHERE IFNULL(seen_at, TIMESTAMP '2000-01-01') >= TIMESTAMP '2025-05-01';
-- verdict: ds.pings full

-- case: plus-interval-on-column
-- Operator arithmetic on the column fails although TIMESTAMP_ADD works.
UPDATE ds.pings SET volts = 0 WHERE seen_at + INTERVAL 6 HOUR >= TIMESTAMP '2025-05-01';
-- verdict: ds.pings full

-- case: overwrite-integer-mod
-- Rounding the column down to its bucket start defeats integer-range pruning.
DECLARE starts ARRAY<INT64> DEFAULT [120, 150];
MERGE ds.lockers t USING ds.locker_batch s ON FALSE WHEN NOT MATCHED BY SOURCE AND (t.depot_no - MOD(t.depot_no, 30)) IN UNNEST(starts) THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;
-- verdict: ds.lockers full

-- case: in-generated-date-array
-- An array generated from constants is a constant list.
UPDATE ds.pings SET volts = 0 WHERE DATE(seen_at) IN UNNEST(GENERATE_DATE_ARRAY(DATE '2025-05-01', DATE '2025-05-29', INTERVAL 7 DAY));
-- verdict: ds.pings pruned

-- case: bound-and-subquery
-- The constant conjunct prunes whatever stands beside it.
UPDATE ds.rides SET fare = 0 WHERE ride_day >= DATE '2025-05-01' AND ride_day = (SELECT MAX(ride_day) FROM ds.batch);
-- verdict: ds.rides pruned

-- case: or-bound-or-null
-- Each branch selects a limited set of partitions.
UPDATE ds.rides SET fare = 0 WHERE ride_day >= DATE '2025-05-01' OR ride_day IS NULL;
-- verdict: ds.rides pruned

-- case: or-with-other-column
-- The second branch can be true in any partition.
UPDATE ds.rides SET fare = 0 WHERE ride_day = DATE '2025-05-04' OR fare < 0;
-- verdict: ds.rides full

-- case: merge-or-escapes-bound
-- Missing parentheses leave one OR branch without the bound.
MERGE ds.rides t USING ds.batch s ON t.ride_day >= DATE '2025-05-01' AND t.ride_id = s.ride_id OR t.ride_id IS NULL AND s.ride_id IS NULL WHEN MATCHED THEN UPDATE SET fare = s.fare WHEN NOT MATCHED THEN INSERT ROW;
-- verdict: ds.rides full

-- case: is-not-null
-- It satisfies the required filter and still reads every dated partition.
UPDATE ds.rides_req SET fare = 0 WHERE ride_day IS NOT NULL;
-- verdict: ds.rides_req full

-- case: merge-always-true-filter
-- The always-true test passes the guard and excludes nothing.
MERGE ds.rides_req t USING ds.batch s ON (t.ride_day IS NULL OR t.ride_day IS NOT NULL) AND t.ride_id = s.ride_id WHEN MATCHED THEN UPDATE SET fare = s.fare WHEN NOT MATCHED THEN INSERT ROW;
-- verdict: ds.rides_req full

-- case: filter-outside-renaming-cte
-- The filter is pushed through the CTE and its rename.
WITH b AS (SELECT ride_day AS went, fare FROM ds.batch) SELECT SUM(fare) FROM b WHERE went = DATE '2025-05-04';
-- verdict: ds.batch pruned

-- case: having-on-grouping-key
-- A test on a grouping key is applied before grouping.
SELECT ride_day, SUM(fare) FROM ds.batch GROUP BY ride_day HAVING ride_day = DATE '2025-05-04';
-- verdict: ds.batch pruned

-- case: filter-outside-window-on-partition
-- The window is keyed on the partition column, so the filter passes.
SELECT * FROM (SELECT *, SUM(fare) OVER (PARTITION BY ride_day) AS day_total FROM ds.batch) WHERE ride_day = DATE '2025-05-04';
-- verdict: ds.batch pruned

-- case: wildcard-parsed-suffix
-- A wrapped suffix is still evaluated against shard names.
SELECT visitor FROM `ds.hits_*` WHERE PARSE_DATE('%Y%m%d', _TABLE_SUFFIX) >= DATE '2025-05-01';
-- verdict: ds.hits_* pruned

-- case: merge-on-bound-upsert
-- A constant range on the target in ON prunes an upsert.
MERGE ds.rides t USING ds.batch s ON t.ride_day = s.ride_day AND t.ride_id = s.ride_id AND t.ride_day BETWEEN DATE '2025-05-03' AND DATE '2025-05-04' WHEN MATCHED THEN UPDATE SET fare = s.fare WHEN NOT MATCHED THEN INSERT ROW;
-- verdict: ds.rides pruned

-- case: merge-insert-only-with-bound
-- Target rows outside the bound can never match.
MERGE ds.rides t USING ds.batch s ON t.ride_id = s.ride_id AND t.ride_day >= DATE '2025-05-01' WHEN NOT MATCHED THEN INSERT ROW;
-- verdict: ds.rides pruned

-- case: merge-on-bound-wrong-alias
-- The bound is on the source's column of the same name.
MERGE ds.rides t USING ds.batch s ON t.ride_id = s.ride_id AND s.ride_day >= DATE '2025-05-01' WHEN MATCHED THEN UPDATE SET fare = s.fare WHEN NOT MATCHED THEN INSERT ROW;
-- verdict: ds.rides full

-- case: merge-matched-bound-no-insert
-- With no INSERT clause, the clause filter reaches the scan.
MERGE ds.rides t USING ds.batch s ON t.ride_id = s.ride_id WHEN MATCHED AND t.ride_day >= DATE '2025-05-01' THEN UPDATE SET fare = s.fare;
-- verdict: ds.rides pruned

-- case: merge-one-matched-clause-unbounded
-- The second clause can act in any partition.
MERGE ds.rides t USING ds.batch s ON t.ride_id = s.ride_id WHEN MATCHED AND t.ride_day >= DATE '2025-05-01' THEN UPDATE SET fare = s.fare WHEN MATCHED AND s.fare < 0 THEN DELETE;
-- verdict: ds.rides full

-- case: merge-matched-bound-with-insert
-- Deciding whether to insert needs a look at every partition.
MERGE ds.rides t USING ds.batch s ON t.ride_id = s.ride_id WHEN MATCHED AND t.ride_day >= DATE '2025-05-01' THEN UPDATE SET fare = s.fare WHEN NOT MATCHED THEN INSERT ROW;
-- verdict: ds.rides full

-- case: merge-on-false-unbounded
-- This replaces the whole table with the window.
MERGE ds.rides t USING (SELECT * FROM ds.batch WHERE ride_day >= DATE '2025-05-01') s ON FALSE WHEN NOT MATCHED BY SOURCE THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;
-- verdict: ds.rides full

-- case: merge-on-false-bounded
-- With no join, the delete filter drives the scan.
MERGE ds.rides t USING (SELECT * FROM ds.batch WHERE ride_day >= DATE '2025-05-01') s ON FALSE WHEN NOT MATCHED BY SOURCE AND t.ride_day >= DATE '2025-05-01' THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;
-- verdict: ds.rides pruned

-- case: merge-full-outer-both-bounded
-- Google says this clause mix usually needs an unprunable full outer join; low confidence, as no measurement was found.
MERGE ds.rides t USING (SELECT * FROM ds.batch WHERE ride_day >= DATE '2025-05-01') s ON t.ride_id = s.ride_id AND t.ride_day >= DATE '2025-05-01' WHEN MATCHED THEN UPDATE SET fare = s.fare WHEN NOT MATCHED THEN INSERT ROW WHEN NOT MATCHED BY SOURCE AND t.ride_day >= DATE '2025-05-01' THEN DELETE;
-- verdict: ds.rides full

-- case: merge-on-false-insert-only
-- There is no join and no clause that touches existing rows.
MERGE ds.rides t USING ds.batch s ON FALSE WHEN NOT MATCHED THEN INSERT ROW;
-- verdict: ds.rides not-read

-- case: truncate-table
-- TRUNCATE changes metadata only.
TRUNCATE TABLE ds.rides;
-- verdict: ds.rides not-read

-- case: merge-null-safe-key-with-bound
-- The OR is confined to the key, and the bound is a separate conjunct.
MERGE ds.rides t USING ds.batch s ON (t.ride_id = s.ride_id OR (t.ride_id IS NULL AND s.ride_id IS NULL)) AND t.ride_day >= DATE '2025-05-01' WHEN MATCHED THEN UPDATE SET fare = s.fare WHEN NOT MATCHED THEN INSERT ROW;
-- verdict: ds.rides pruned

-- case: merge-source-bound-in-on-with-insert
-- Source rows that fail ON are inserted, so all of them must be read.
MERGE ds.rides t USING ds.batch s ON t.ride_id = s.ride_id AND s.ride_day >= DATE '2025-05-01' WHEN MATCHED THEN UPDATE SET fare = s.fare WHEN NOT MATCHED THEN INSERT ROW;
-- verdict: ds.batch full

-- case: update-from-with-bound
-- The target has its own constant conjunct.
UPDATE ds.rides t SET fare = s.fare FROM ds.batch s WHERE t.ride_id = s.ride_id AND t.ride_day >= DATE '2025-05-01';
-- verdict: ds.rides pruned

-- case: max-of-partition-column
-- The column is read in every partition, not taken from metadata.
SELECT MAX(ride_day) FROM ds.rides;
-- verdict: ds.rides full

-- case: merge-equality-source-bounded
-- Whether the source's bound is carried across the equality has not been measured.
MERGE ds.rides t USING (SELECT * FROM ds.batch WHERE ride_day >= DATE '2025-05-01') s ON t.ride_day = s.ride_day AND t.ride_id = s.ride_id WHEN MATCHED THEN UPDATE SET fare = s.fare WHEN NOT MATCHED THEN INSERT ROW;
-- verdict: ds.rides unknown

-- case: unix-date
-- Two measurements disagree.
UPDATE ds.rides SET fare = 0 WHERE UNIX_DATE(ride_day) >= 20200;
-- verdict: ds.rides unknown
