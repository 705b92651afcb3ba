-- Verdicts on names, wrappers, operators and joins. Expectations are model-labelled from docs/pruning.md.
CREATE TABLE ds.rides (ride_id INT64, ride_day DATE, booked_day DATE, fare NUMERIC) PARTITION BY ride_day;
CREATE TABLE ds.batch LIKE ds.rides;
CREATE TABLE ds.copied COPY ds.rides;
CREATE TABLE ds.cloned CLONE ds.copied;
CREATE TABLE ds.rides_cl LIKE ds.rides CLUSTER BY ride_id;
CREATE TABLE ds.guarded LIKE ds.rides OPTIONS (require_partition_filter = TRUE);
CREATE TABLE ds.pings (ping_id INT64, seen_at TIMESTAMP, volts FLOAT64) PARTITION BY TIMESTAMP_TRUNC(seen_at, HOUR);
CREATE TABLE ds.shifts (shift_id INT64, began DATETIME) PARTITION BY DATETIME_TRUNC(began, MONTH);
CREATE TABLE ds.lockers (depot_no INT64, slot INT64) PARTITION BY RANGE_BUCKET(depot_no, GENERATE_ARRAY(0, 900, 30));
CREATE TABLE ds.feed (msg_id INT64, sent_day DATE) PARTITION BY DATE(_PARTITIONTIME);
CREATE TABLE ds.shops (shop_id INT64, opened DATE);
CREATE TABLE `my-project.far.rides2` LIKE ds.rides;
CREATE VIEW ds.ride_view AS SELECT ride_id, ride_day AS went, fare FROM ds.rides;
CREATE VIEW ds.renamed (id, day) AS SELECT ride_id, went FROM ds.ride_view;
CREATE VIEW ds.recent AS SELECT * FROM ds.rides WHERE ride_day >= CURRENT_DATE() - 7;
CREATE VIEW ds.latest AS SELECT * FROM ds.rides QUALIFY ROW_NUMBER() OVER (PARTITION BY ride_id ORDER BY ride_day DESC) = 1;
CREATE VIEW ds.guarded_view AS SELECT * FROM ds.guarded;
CREATE VIEW ds.loop_a AS SELECT * FROM ds.loop_b;
CREATE VIEW ds.loop_b AS SELECT * FROM ds.loop_a;

-- case: letter-case
update ds.rides R set fare = 0 where r.RIDE_DAY = '2026-01-01';
-- verdict: ds.rides pruned

-- case: table-names-keep-their-case
UPDATE ds.Rides SET fare = 0 WHERE booked_day = '2026-01-01';
-- verdict: ds.Rides unknown

-- case: implicit-alias
DELETE `ds`.`rides` WHERE rides.ride_day = '2026-01-01';
-- verdict: ds.rides pruned

-- case: longer-name
DELETE my-project.ds.rides WHERE booked_day = '2026-01-01';
-- verdict: my-project.ds.rides full

-- case: shorter-name
DELETE far.rides2 WHERE booked_day = '2026-01-01';
-- verdict: far.rides2 full

-- case: other-project
DELETE other.far.rides2 WHERE booked_day = '2026-01-01';
-- verdict: other.far.rides2 unknown

-- case: clone-of-copy
DELETE ds.cloned WHERE ride_day = '2026-01-01';
-- verdict: ds.cloned pruned

-- case: cte-hides-table
WITH rides AS (SELECT 1 AS ride_day) SELECT * FROM rides, ds.batch WHERE rides.ride_day = 1;
-- verdict: ds.batch full

-- case: by-source-sees-only-the-target
MERGE ds.rides t USING ds.batch s ON FALSE WHEN NOT MATCHED BY SOURCE AND ride_day = @day THEN DELETE;
-- verdict: ds.rides pruned

-- case: insert-clause-sees-only-the-source
MERGE ds.rides t USING ds.batch s ON FALSE WHEN NOT MATCHED AND ride_day = @day THEN INSERT ROW;
-- verdict: ds.batch pruned
-- verdict: ds.rides not-read

-- case: variable-only-set
SET start = CURRENT_DATE();
DELETE ds.rides WHERE ride_day >= start;
-- verdict: ds.rides pruned

-- case: struct-variable
DECLARE span DEFAULT (SELECT AS STRUCT MIN(ride_day) AS low FROM ds.batch);
DELETE ds.rides WHERE ride_day >= span.low;
-- verdict: ds.rides pruned

-- case: undeclared-name
DELETE ds.rides WHERE ride_day >= start;
-- verdict: ds.rides unknown
-- expect: nothing

-- case: scalar-subquery-without-from
DELETE ds.rides WHERE ride_day = (SELECT CURRENT_DATE() - 1);
-- verdict: ds.rides pruned

-- case: cte-of-constants
WITH k AS (SELECT DATE '2026-01-01' AS d) SELECT * FROM ds.rides WHERE ride_day >= (SELECT d FROM k);
-- verdict: ds.rides unknown

-- case: cross-join-to-constants
WITH k AS (SELECT DATE '2026-01-01' AS d) SELECT * FROM ds.rides CROSS JOIN k WHERE ride_day >= k.d;
-- verdict: ds.rides unknown

-- case: sql-function
DELETE ds.rides WHERE ride_day >= utils.start_day();
-- verdict: ds.rides unknown
-- expect: nothing

-- case: several-literal-rows
SELECT * FROM ds.rides JOIN (SELECT DATE '2026-01-01' AS d UNION ALL SELECT DATE '2026-01-02') k ON ride_day = d;
-- verdict: ds.rides full

-- case: join-using-with-bound
SELECT * FROM ds.rides r JOIN ds.batch b USING (ride_day) WHERE r.ride_day = '2026-01-01';
-- verdict: ds.rides pruned
-- verdict: ds.batch unknown

-- case: keyed-on-cluster-column
MERGE ds.rides_cl t USING ds.shops s ON t.ride_id = s.shop_id WHEN MATCHED THEN DELETE;
-- verdict: ds.rides_cl runtime
-- expect: nothing
-- note: unbounded-merge

-- case: clustered-with-a-fix
MERGE ds.rides_cl t USING (SELECT * FROM ds.batch WHERE ride_day = @day) s ON t.ride_id = s.ride_id
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: unbounded-merge
-- says: less what clustering skips

-- case: ordinary-date-on-ingestion-table
DELETE ds.feed WHERE sent_day = '2026-01-01';
-- verdict: ds.feed full

-- case: extract-year
DELETE ds.rides WHERE EXTRACT(YEAR FROM ride_day) = 2026;
-- verdict: ds.rides pruned

-- case: extract-month
DELETE ds.rides WHERE EXTRACT(MONTH FROM ride_day) = 2;
-- verdict: ds.rides full

-- case: confirmed-nesting
DELETE ds.pings WHERE DATE_TRUNC(DATE(seen_at, 'Asia/Tokyo'), MONTH) = '2026-01-01';
-- verdict: ds.pings pruned

-- case: unconfirmed-nesting
DELETE ds.pings WHERE CAST(TIMESTAMP_TRUNC(seen_at, DAY) AS DATE) = '2026-01-01';
-- verdict: ds.pings unknown
-- expect: nothing
-- note: wrapped-partition-column

-- case: truncation-with-zone
DELETE ds.pings WHERE TIMESTAMP_TRUNC(seen_at, DAY, 'UTC') = '2026-01-01';
-- verdict: ds.pings unknown

-- case: wrapper-argument-from-a-column
DELETE ds.rides WHERE DATE_ADD(ride_day, INTERVAL ride_id DAY) = '2026-01-01';
-- verdict: ds.rides full

-- case: timestamp-trunc-of-datetime
DELETE ds.shifts WHERE TIMESTAMP_TRUNC(began, DAY) = '2026-01-01';
-- verdict: ds.shifts pruned

-- case: integer-range
DELETE ds.lockers WHERE depot_no BETWEEN 30 AND 59;
-- verdict: ds.lockers pruned

-- case: negated-range
DELETE ds.rides WHERE NOT (ride_day < '2026-01-01' OR fare > 0);
-- verdict: ds.rides pruned

-- case: negated-conjunction
DELETE ds.rides WHERE NOT (ride_day < '2026-01-01' AND fare > 0);
-- expect: unbounded-or-branch

-- case: not-equal
DELETE ds.rides WHERE ride_day != '2026-01-01';
-- expect: vacuous-bound

-- case: epoch
DELETE ds.pings WHERE seen_at >= TIMESTAMP('1970-01-01') AND volts < 0;
-- expect: vacuous-bound

-- case: after-the-epoch
DELETE ds.pings WHERE seen_at >= TIMESTAMP('1971-01-01') AND volts < 0;
-- expect: nothing

-- case: complementary-ranges
DELETE ds.rides WHERE (ride_day >= @day OR ride_day < @day) AND fare = 0;
-- expect: vacuous-bound

-- case: not-distinct-from-a-constant
DELETE ds.rides WHERE ride_day IS NOT DISTINCT FROM @day;
-- verdict: ds.rides unknown

-- case: optional-parameter
DELETE ds.rides WHERE @day IS NULL OR ride_day >= @day;
-- verdict: ds.rides unknown
-- expect: nothing

-- case: wipe
DELETE ds.rides WHERE TRUE;
-- expect: nothing

-- case: update-everything
UPDATE ds.rides SET fare = 0 WHERE TRUE;
-- expect: unbounded-update

-- case: through-two-views
SELECT * FROM ds.renamed WHERE day = '2026-01-01';
-- verdict: ds.rides pruned
-- window: ds.rides ride_day equal to 2026-01-01

-- case: bound-inside-a-view
SELECT * FROM ds.recent;
-- verdict: ds.rides pruned

-- case: dedup-view
SELECT * FROM ds.latest WHERE ride_day = '2026-01-01';
-- verdict: ds.rides full
-- says: window function

-- case: cyclic-views
SELECT * FROM ds.loop_a;
-- verdict: ds.loop_a unknown

-- case: unused-window
SELECT fare FROM (SELECT *, RANK() OVER (ORDER BY fare) AS place FROM ds.rides) WHERE ride_day = '2026-01-01';
-- verdict: ds.rides pruned

-- case: used-window
SELECT place FROM (SELECT *, RANK() OVER (ORDER BY fare) AS place FROM ds.rides) WHERE ride_day = '2026-01-01';
-- verdict: ds.rides full

-- case: qualify-on-a-window-key
SELECT * FROM ds.rides QUALIFY RANK() OVER w = 1 AND ride_day = '2026-01-01' WINDOW w AS (PARTITION BY ride_day ORDER BY fare);
-- verdict: ds.rides pruned

-- case: qualify-off-the-window-keys
SELECT * FROM ds.rides QUALIFY RANK() OVER (PARTITION BY ride_id ORDER BY fare) = 1 AND ride_day = '2026-01-01';
-- verdict: ds.rides full

-- case: array-agg-dedup
SELECT * FROM (SELECT ARRAY_AGG(r LIMIT 1)[OFFSET(0)].* FROM ds.rides r GROUP BY ride_id) WHERE ride_day = '2026-01-01';
-- verdict: ds.rides full

-- case: limit
SELECT * FROM (SELECT * FROM ds.rides LIMIT 5) WHERE ride_day = '2026-01-01';
-- verdict: ds.rides full

-- case: filter-on-an-aggregate
SELECT * FROM (SELECT ride_id, MAX(ride_day) AS ride_day FROM ds.rides GROUP BY 1) WHERE ride_day = '2026-01-01';
-- verdict: ds.rides full

-- case: union-by-position
SELECT * FROM (SELECT ride_day AS d FROM ds.rides UNION ALL SELECT booked_day FROM ds.batch) WHERE d = '2026-01-01';
-- verdict: ds.rides pruned
-- verdict: ds.batch full

-- case: union-by-name
SELECT * FROM (SELECT ride_day, booked_day FROM ds.rides UNION ALL BY NAME SELECT booked_day, ride_day FROM ds.batch) WHERE ride_day = @d;
-- verdict: ds.batch pruned

-- case: replaced-column
SELECT * FROM (SELECT * REPLACE (booked_day AS ride_day) FROM ds.rides) WHERE ride_day = '2026-01-01';
-- verdict: ds.rides full

-- case: cte-used-twice
WITH r AS (SELECT * FROM ds.rides) SELECT fare FROM r WHERE ride_day = @day UNION ALL SELECT fare FROM r;
-- verdict: ds.rides full

-- case: unused-cte
WITH r AS (SELECT * FROM ds.rides) SELECT 1;
-- verdict: ds.rides not-read

-- case: outer-join-on
SELECT * FROM ds.rides r LEFT JOIN ds.batch b ON r.ride_id = b.ride_id AND r.ride_day = @day AND b.ride_day = @day;
-- verdict: ds.rides full
-- verdict: ds.batch unknown

-- case: anti-join
SELECT * FROM ds.shops s LEFT JOIN ds.rides r ON r.ride_id = s.shop_id WHERE r.ride_day IS NULL;
-- verdict: ds.rides full

-- case: array-path-is-no-table
SELECT * FROM ds.rides r, r.stops WHERE ride_day = @day;
-- verdict: ds.rides pruned
-- verdict: r.stops

-- case: suffix-from-a-subquery
SELECT * FROM `ds.hits_*` WHERE _TABLE_SUFFIX = (SELECT MAX(name) FROM ds.shops);
-- verdict: ds.hits_* full

-- case: suffix-through-javascript
CREATE TEMP FUNCTION day(s STRING) RETURNS STRING LANGUAGE js AS 'return s';
SELECT * FROM `ds.hits_*` WHERE day(_TABLE_SUFFIX) = '20260101';
-- verdict: ds.hits_* full

-- case: suffix-like
SELECT * FROM ds.hits_* WHERE _TABLE_SUFFIX LIKE '202601%';
-- verdict: ds.hits_* pruned

-- case: pipe-filter-after-rename
FROM ds.rides |> EXTEND fare * 2 AS twice |> RENAME ride_day AS went |> WHERE went = '2026-01-01' |> AGGREGATE SUM(twice) GROUP BY went;
-- verdict: ds.rides pruned

-- case: pipe-filter-after-limit
FROM ds.rides |> LIMIT 5 |> WHERE ride_day = '2026-01-01';
-- verdict: ds.rides full

-- case: pipe-filter-after-set
FROM ds.rides |> SET ride_day = booked_day |> WHERE ride_day = '2026-01-01';
-- verdict: ds.rides full

-- case: pipe-aliases
FROM ds.rides AS r |> JOIN ds.batch AS b ON r.ride_id = b.ride_id |> EXTEND 1 AS one |> WHERE b.ride_day = @day;
-- verdict: ds.rides full
-- verdict: ds.batch pruned

-- case: pipe-filter-on-a-group-key
FROM ds.rides |> AGGREGATE COUNT(*) AS n GROUP BY ride_day AS d |> WHERE d = @day;
-- verdict: ds.rides pruned

-- case: sync-without-insert
MERGE ds.rides t USING ds.shops s ON t.ride_id = s.shop_id AND t.ride_day >= @day
WHEN MATCHED THEN UPDATE SET fare = 0 WHEN NOT MATCHED BY SOURCE AND t.ride_day >= @day THEN DELETE;
-- verdict: ds.rides unknown
-- expect: nothing

-- case: every-clause-bounded
MERGE ds.rides t USING ds.shops s ON t.ride_id = s.shop_id
WHEN MATCHED AND t.ride_day >= @day THEN UPDATE SET fare = 0 WHEN NOT MATCHED BY SOURCE AND t.ride_day >= @day THEN DELETE;
-- verdict: ds.rides pruned

-- case: keyed-with-bounded-by-source
MERGE ds.rides t USING (SELECT * FROM ds.batch WHERE ride_day >= @day) s ON t.ride_id = s.ride_id
WHEN NOT MATCHED THEN INSERT ROW WHEN NOT MATCHED BY SOURCE AND t.ride_day >= @day THEN DELETE;
-- expect: by-source-scan
-- fix: unsafe
-- fixed: IN UNNEST(rides_days)

-- case: full-outer-join-is-a-note
MERGE ds.rides t USING (SELECT * FROM ds.batch WHERE ride_day >= @day) s ON t.ride_id = s.ride_id AND t.ride_day >= @day
WHEN NOT MATCHED THEN INSERT ROW WHEN NOT MATCHED BY SOURCE AND t.ride_day >= @day THEN DELETE;
-- expect: nothing
-- note: by-source-scan

-- case: null-safe-operator-beside-a-bound
MERGE ds.rides t USING ds.shops s ON t.ride_id IS NOT DISTINCT FROM s.shop_id AND t.ride_day >= @day WHEN MATCHED THEN DELETE;
-- verdict: ds.rides unknown
-- expect: nothing
-- note: unbounded-merge

-- case: null-safe-match-is-no-or-branch
MERGE ds.rides t USING ds.shops s ON t.ride_day = s.opened OR (t.ride_day IS NULL AND s.opened IS NULL) WHEN MATCHED THEN DELETE;
-- expect: join-only-bound

-- case: dbt-guard
MERGE ds.guarded AS DBT_INTERNAL_DEST USING (SELECT * FROM ds.batch WHERE ride_day >= DATE_SUB(CURRENT_DATE('UTC'), INTERVAL 3 DAY)) AS DBT_INTERNAL_SOURCE
ON (DBT_INTERNAL_DEST.ride_day IS NULL OR DBT_INTERNAL_DEST.ride_day IS NOT NULL) AND (DBT_INTERNAL_SOURCE.ride_id = DBT_INTERNAL_DEST.ride_id)
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: unbounded-merge
-- says: incremental_predicates=["DBT_INTERNAL_DEST.ride_day >= DATE_SUB(CURRENT_DATE('UTC'), INTERVAL 3 DAY)"]

-- case: guard-refuses-a-subquery
SELECT * FROM ds.guarded_view WHERE ride_day = (SELECT MAX(opened) FROM ds.shops);
-- expect: partition-filter-required

-- case: guard-refuses-mixed-branches
DELETE ds.guarded WHERE (ride_day = @a AND fare = 0) OR (ride_day = @b AND fare = 1);
-- verdict: ds.guarded pruned
-- expect: partition-filter-required

-- case: guard-takes-plain-branches
DELETE ds.guarded WHERE (ride_day = @a OR ride_day = @b) AND fare = 1;
-- expect: nothing

-- case: guard-takes-a-vacuous-test
DELETE ds.guarded WHERE ride_day IS NOT NULL;
-- expect: vacuous-bound

-- case: strict-late-filter
-- flags: --strict --ignore missing-partition-guard
MERGE ds.rides t USING ds.shops s ON t.ride_id = s.shop_id WHEN MATCHED AND t.ride_day >= @day THEN DELETE;
-- expect: late-partition-filter
-- fix: safe
-- fixed: s.shop_id AND t.ride_day >= @day WHEN

-- case: strict-takes-a-bare-bound-beside-a-wrapper
-- flags: --strict --ignore missing-partition-guard
UPDATE ds.pings SET volts = 0 WHERE DATE(seen_at) = @day AND seen_at >= TIMESTAMP(@day);
-- expect: nothing

-- case: one-cost-finding-for-a-table
DELETE ds.rides WHERE ride_id IN (SELECT ride_id FROM ds.rides WHERE fare < 0);
-- expect: unbounded-delete
-- no note: unbounded-source

-- case: dbt-subquery-needs-a-header
MERGE ds.rides AS DBT_INTERNAL_DEST USING ds.rides__dbt_tmp AS DBT_INTERNAL_SOURCE
ON DBT_INTERNAL_DEST.ride_day > (SELECT MAX(opened) FROM ds.shops) WHEN NOT MATCHED THEN INSERT ROW;
-- config: tables."ds.rides*".partition_by = "ride_day"
-- expect: subquery-bound
-- says: ["DBT_INTERNAL_DEST.ride_day > ride_day_bound"]` in the model's config, and declare the variable in its `sql_header`
