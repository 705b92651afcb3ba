-- Probes run as they are printed and only read, or are withheld. Expectations are model-labelled.
CREATE TABLE mart.loads (id INT64, day DATE, kg INT64) PARTITION BY day;
CREATE TABLE raw.loads LIKE mart.loads;
CREATE TABLE raw.lanes (lane INT64, at_time TIMESTAMP) PARTITION BY RANGE_BUCKET(lane, GENERATE_ARRAY(0, 90, 3));
CREATE TABLE raw.scans (day DATE, at_time TIMESTAMP) PARTITION BY day;
CREATE TABLE stage.loads (id INT64, day DATE, kg INT64);

-- case: what-the-query-needs-is-repeated
DECLARE least INT64;
CREATE TEMP TABLE `fresh` AS SELECT * FROM stage.loads;
DELETE other.log WHERE TRUE;
SET least = 3;
MERGE mart.loads t USING (SELECT * FROM `fresh` WHERE kg > least) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: unbounded-merge
-- probe: DECLARE least INT64; CREATE TEMP TABLE `fresh` AS SELECT * FROM stage.loads; SET least = 3; SELECT COUNT(*)

-- case: a-branch-is-not
DECLARE least INT64 DEFAULT 0;
IF RAND() < 0.5 THEN SET least = 3; END IF;
MERGE mart.loads t USING (SELECT * FROM stage.loads WHERE kg > least) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: unbounded-merge
-- probe: because `least` depends on a branch

-- case: nor-is-a-write-to-a-lasting-table
CREATE OR REPLACE TABLE other.fresh AS SELECT * FROM stage.loads;
MERGE mart.loads t USING other.fresh s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: unbounded-merge
-- probe: the script changes `fresh` first

-- case: a-parameter-has-no-value
MERGE mart.loads t USING (SELECT * FROM stage.loads WHERE kg > @least) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: unbounded-merge
-- probe: it needs a value for `@least`

-- case: the-run-date-is-today
MERGE mart.loads t USING (SELECT * FROM stage.loads WHERE day >= @run_date) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: unbounded-merge
-- probe: WHERE day >= CURRENT_DATE()

-- case: a-placeholder-has-no-value
MERGE mart.loads t USING (SELECT * FROM stage.loads WHERE CAST(kg AS STRING) = '{{ kg }}') s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: unbounded-merge
-- probe: only known when it runs

-- case: bare-values-name-the-source
MERGE mart.loads t USING stage.loads s ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id, day) VALUES (id, day);
-- expect: unbounded-merge
-- probe: t.day IS DISTINCT FROM (s.day)

-- case: a-rebuild-is-compared-by-position
TRUNCATE TABLE mart.loads;
INSERT mart.loads (day, kg) SELECT day, SUM(kg) AS total FROM raw.loads GROUP BY day;
-- expect: nothing
-- probe: prunelint_side, day, kg FROM mart.loads UNION ALL SELECT -1, * FROM

-- case: a-range-of-integers-has-no-lag
INSERT other.lanes SELECT * FROM raw.lanes WHERE at_time >= TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 1 DAY);
-- expect: nothing
-- probe: a condition that a query could test

-- case: a-date-has
INSERT other.scans SELECT * FROM raw.scans WHERE at_time >= TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 1 DAY);
-- expect: unbounded-source
-- probe: DATE_DIFF(DATE(at_time), DATE(day), DAY)

-- case: bare-names-get-their-table
DELETE mart.loads t WHERE CONCAT(id, '-', kg) IN (SELECT CONCAT(id, '-', kg) FROM stage.loads s);
-- expect: unbounded-delete
-- probe: ON CONCAT(t.id, '-', t.kg) = CONCAT(s.id, '-', s.kg)

-- case: a-migration-may-have-made-the-filter-a-must
CREATE TABLE mart.strict LIKE mart.loads;
MERGE mart.strict t USING stage.loads s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg
WHEN NOT MATCHED THEN INSERT ROW;
ALTER TABLE mart.strict SET OPTIONS (require_partition_filter = TRUE);
-- expect: unbounded-merge
-- probe: WHERE t.day IS NULL OR t.day IS NOT NULL
