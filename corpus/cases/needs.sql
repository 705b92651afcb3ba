-- What each edit needs, and what happens without it. Expectations are model-labelled.
CREATE TABLE mart.loads (id INT64, day DATE, kg INT64) PARTITION BY day;
CREATE TABLE raw.loads LIKE mart.loads;
CREATE TABLE mart.scans (id INT64, at_time TIMESTAMP, kg INT64) PARTITION BY DATE(at_time);
CREATE TABLE mart.rates (id INT64, kg INT64, since DATE, until DATE) PARTITION BY since;
CREATE TABLE mart.logged (id INT64, day DATE, kg INT64) PARTITION BY day OPTIONS (enable_change_history = TRUE);
CREATE TABLE mart.hashes (hash_key BYTES, day DATE) PARTITION BY day;
CREATE TABLE stage.loads (id INT64, day DATE, kg INT64);
CREATE TABLE stage.scans (id INT64, at_time TIMESTAMP, kg INT64);
CREATE TABLE stage.rates (id INT64, kg INT64, since DATE);

-- case: a-placeholder-for-a-test-may-hold-an-or
MERGE mart.loads t USING (SELECT * FROM stage.loads WHERE day >= CURRENT_DATE() - 3 AND {more}) s ON t.id = s.id AND t.day = s.day
WHEN MATCHED THEN UPDATE SET kg = s.kg
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- note: join-only-bound
-- fix: unsafe
-- says: no placeholder holds an OR

-- case: a-placeholder-for-a-value-does-not
MERGE mart.loads t USING (SELECT * FROM stage.loads WHERE day >= CURRENT_DATE() - 3 AND kg > {least}) s ON t.id = s.id AND t.day = s.day
WHEN MATCHED THEN UPDATE SET kg = s.kg
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- note: join-only-bound
-- fix: safe

-- case: a-positional-field-is-not-moved
SELECT 1;
DELETE mart.loads WHERE kg = ? AND day >= (SELECT MIN(day) FROM stage.loads WHERE kg = ?);
-- expect: subquery-bound
-- fix: manual
-- says: filled in by its position

-- case: a-named-field-is
SELECT 1;
DELETE mart.loads WHERE kg = @a AND day >= (SELECT MIN(day) FROM stage.loads WHERE kg = @b);
-- expect: subquery-bound
-- fix: safe

-- case: a-lone-statement-becomes-a-script
DELETE mart.loads WHERE day >= (SELECT MIN(day) FROM stage.loads);
-- expect: subquery-bound
-- fix: unsafe
-- says: can run a script

-- case: an-unknown-column-may-hide-a-variable
DECLARE first_day DATE DEFAULT CURRENT_DATE() - 3;
MERGE mart.loads t USING (SELECT * FROM other.loads WHERE day >= first_day) s ON t.id = s.id AND t.day = s.day
WHEN MATCHED THEN UPDATE SET kg = s.kg
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- note: join-only-bound
-- fix: unsafe
-- says: has a column `first_day`

-- case: known-columns-do-not
DECLARE first_day DATE DEFAULT CURRENT_DATE() - 3;
MERGE mart.loads t USING (SELECT * FROM stage.loads WHERE day >= first_day) s ON t.id = s.id AND t.day = s.day
WHEN MATCHED THEN UPDATE SET kg = s.kg
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- note: join-only-bound
-- fix: safe

-- case: two-bare-names-may-tie-a-subquery-to-its-row
SELECT 1;
DELETE other.loads WHERE day > (SELECT MAX(DATE(done)) FROM other.marks WHERE yard = site);
-- config: [tables."other.loads"]
-- config: partition_by = "day"
-- expect: subquery-bound
-- fix: manual

-- case: one-bare-name-is-a-condition
SELECT 1;
DELETE other.loads WHERE day > (SELECT MAX(DATE(done)) FROM other.marks WHERE yard = 4);
-- config: [tables."other.loads"]
-- config: partition_by = "day"
-- expect: subquery-bound
-- fix: unsafe
-- says: `yard` is a column of the subquery's own table

-- case: text-is-ordered-as-text
MERGE mart.scans t USING (SELECT id, TIMESTAMP(txt) AS at_time, kg FROM other.scans WHERE txt >= '2025-05-01') s
ON t.id = s.id AND t.at_time = s.at_time
WHEN MATCHED THEN UPDATE SET kg = s.kg
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- note: join-only-bound
-- fix: unsafe

-- case: a-typed-literal-shows-a-time
MERGE mart.scans t USING (SELECT id, TIMESTAMP(dt) AS at_time, kg FROM other.scans WHERE dt >= DATETIME '2025-05-01') s
ON t.id = s.id AND t.at_time = s.at_time
WHEN MATCHED THEN UPDATE SET kg = s.kg
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- note: join-only-bound
-- fix: safe

-- case: an-open-end-is-not-moved
MERGE mart.scans t USING (SELECT * FROM stage.scans WHERE DATE(at_time) BETWEEN @first AND @last) s
ON t.id = s.id AND t.at_time = s.at_time
WHEN MATCHED THEN UPDATE SET kg = s.kg
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- note: join-only-bound
-- fix: safe
-- avoids: INTERVAL 1 DAY

-- case: a-function-of-ones-own-is-not-copied
MERGE mart.loads t USING (SELECT * FROM stage.loads WHERE day >= fn.first_day()) s ON t.id = s.id AND t.day = s.day
WHEN MATCHED THEN UPDATE SET kg = s.kg
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- note: join-only-bound
-- fix: unsafe
-- fixed: loads_batch

-- case: a-match-on-two-days
MERGE mart.loads t USING stage.loads s ON t.id = s.id AND (t.day = s.day OR t.day = s.day + 1)
WHEN MATCHED THEN UPDATE SET kg = s.kg
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: join-only-bound
-- fix: manual
-- says: is matched across dates

-- case: a-match-that-lets-null-meet-null
MERGE mart.loads t USING stage.loads s ON t.id = s.id AND (t.day = s.day OR (s.day IS NULL AND t.day IS NULL))
WHEN MATCHED THEN UPDATE SET kg = s.kg
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: join-only-bound
-- fix: unsafe

-- case: a-rank-in-a-named-window
MERGE mart.loads t
USING (SELECT * FROM stage.loads WHERE day >= CURRENT_DATE() - 3 QUALIFY ROW_NUMBER() OVER w = 1 WINDOW w AS (PARTITION BY id ORDER BY day DESC)) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: unbounded-merge
-- fix: manual

-- case: a-value-that-can-fail
MERGE mart.loads t USING other.feed s ON t.id = s.id
WHEN NOT MATCHED AND s.is_new THEN INSERT (id, day) VALUES (s.id, PARSE_DATE('%F', s.txt));
-- expect: unbounded-merge
-- fix: manual

-- case: a-value-that-cannot
MERGE mart.loads t USING other.feed s ON t.id = s.id
WHEN NOT MATCHED AND s.is_new THEN INSERT (id, day) VALUES (s.id, DATE(s.at_time));
-- expect: unbounded-merge
-- fix: unsafe

-- case: a-version-is-ended
MERGE mart.rates t USING stage.rates s ON t.id = s.id
WHEN MATCHED AND t.until IS NULL THEN UPDATE SET until = CURRENT_DATE()
WHEN NOT MATCHED THEN INSERT (id, kg, since) VALUES (s.id, s.kg, s.since);
-- expect: unbounded-merge
-- fix: manual
-- says: dates a version of a row

-- case: a-gap-is-filled
MERGE mart.rates t USING stage.rates s ON t.id = s.id
WHEN MATCHED AND t.kg IS NULL THEN UPDATE SET kg = s.kg
WHEN NOT MATCHED THEN INSERT (id, kg, since) VALUES (s.id, s.kg, s.since);
-- expect: unbounded-merge
-- fix: unsafe

-- case: an-update-ends-a-row-where-its-successor-starts
UPDATE mart.rates t SET until = s.since FROM stage.rates s WHERE t.id = s.id;
-- expect: unbounded-update
-- fix: manual

-- case: a-key-that-never-matches-gets-no-bound
MERGE mart.loads t USING (SELECT FARM_FINGERPRINT(GENERATE_UUID()) AS id, day, kg FROM stage.loads) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: unbounded-merge, unstable-key
-- fix: manual

-- case: bytes-cannot-be-clustered
MERGE mart.hashes t USING other.hashes s ON t.hash_key = s.hash_key WHEN MATCHED THEN UPDATE SET day = s.day;
-- expect: unbounded-merge
-- avoids: bq update

-- case: a-reserved-column-cannot-be-staged
MERGE mart.loads t USING (SELECT * FROM APPENDS(TABLE raw.loads, NULL, NULL)) s ON t.id = s.id AND t.day = s.day
WHEN MATCHED THEN UPDATE SET kg = s.kg;
-- expect: join-only-bound
-- fix: manual
-- says: no table may have a column

-- case: without-it-the-rows-can
MERGE mart.loads t USING (SELECT * EXCEPT (_CHANGE_TYPE, _CHANGE_TIMESTAMP) FROM APPENDS(TABLE raw.loads, NULL, NULL)) s ON t.id = s.id AND t.day = s.day
WHEN MATCHED THEN UPDATE SET kg = s.kg;
-- expect: join-only-bound
-- fix: unsafe

-- case: a-split
MERGE mart.loads t USING stage.loads s ON t.id = s.id AND t.day = s.day
WHEN MATCHED THEN UPDATE SET kg = s.kg
WHEN NOT MATCHED THEN INSERT ROW
WHEN NOT MATCHED BY SOURCE AND t.day >= CURRENT_DATE() - 3 THEN DELETE;
-- expect: by-source-scan
-- fix: unsafe
-- says: no transaction open

-- case: no-split-under-a-handler
BEGIN
MERGE mart.loads t USING stage.loads s ON t.id = s.id AND t.day = s.day
WHEN MATCHED THEN UPDATE SET kg = s.kg
WHEN NOT MATCHED THEN INSERT ROW
WHEN NOT MATCHED BY SOURCE AND t.day >= CURRENT_DATE() - 3 THEN DELETE;
EXCEPTION WHEN ERROR THEN SELECT 1;
END;
-- expect: by-source-scan
-- fix: manual

-- case: no-split-in-a-procedure
CREATE PROCEDURE mart.sync() BEGIN
MERGE mart.loads t USING stage.loads s ON t.id = s.id AND t.day = s.day
WHEN MATCHED THEN UPDATE SET kg = s.kg
WHEN NOT MATCHED THEN INSERT ROW
WHEN NOT MATCHED BY SOURCE AND t.day >= CURRENT_DATE() - 3 THEN DELETE;
END;
-- expect: by-source-scan
-- fix: manual

-- case: no-split-before-a-row-count
MERGE mart.loads t USING stage.loads s ON t.id = s.id AND t.day = s.day
WHEN MATCHED THEN UPDATE SET kg = s.kg
WHEN NOT MATCHED THEN INSERT ROW
WHEN NOT MATCHED BY SOURCE AND t.day >= CURRENT_DATE() - 3 THEN DELETE;
SELECT @@row_count;
-- expect: by-source-scan
-- fix: manual

-- case: no-transaction-on-a-table-with-change-history
MERGE mart.logged t USING stage.loads s ON t.id = s.id AND t.day = s.day
WHEN MATCHED THEN UPDATE SET kg = s.kg
WHEN NOT MATCHED THEN INSERT ROW
WHEN NOT MATCHED BY SOURCE AND t.day >= CURRENT_DATE() - 3 THEN DELETE;
-- expect: by-source-scan
-- fix: manual
-- says: across a transaction

-- case: no-overwrite-where-a-column-is-added-later
MERGE mart.loads t USING (SELECT * FROM stage.loads WHERE day >= CURRENT_DATE() - 3) s ON t.id = s.id AND t.day = s.day
WHEN MATCHED THEN UPDATE SET kg = s.kg
WHEN NOT MATCHED THEN INSERT ROW
WHEN NOT MATCHED BY SOURCE AND t.day >= CURRENT_DATE() - 3 THEN DELETE;
ALTER TABLE mart.loads ADD COLUMN remark STRING;
-- expect: by-source-scan
-- fixed: BEGIN TRANSACTION

-- case: two-readings-of-the-clock
DELETE mart.scans WHERE at_time >= TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 30 HOUR);
INSERT mart.scans SELECT * FROM stage.scans WHERE at_time >= TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 30 HOUR);
-- expect: deletes-outside-window
-- fix: unsafe
-- fixed: DELETE mart.scans WHERE at_time >= window_start
-- fixed: stage.scans WHERE at_time >= window_start

-- case: one-reading-in-a-transaction
BEGIN TRANSACTION;
DELETE mart.scans WHERE at_time >= TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 30 HOUR);
INSERT mart.scans SELECT * FROM stage.scans WHERE at_time >= TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 30 HOUR);
COMMIT;
-- expect: nothing

-- case: one-reading-in-a-variable
DECLARE since TIMESTAMP DEFAULT TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 30 HOUR);
DELETE mart.scans WHERE at_time >= since;
INSERT mart.scans SELECT * FROM stage.scans WHERE at_time >= since;
-- expect: nothing

-- case: the-source-reads-the-clock-first
CREATE TEMP TABLE `fresh` AS SELECT * FROM stage.scans WHERE at_time >= TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 30 HOUR);
DELETE mart.scans WHERE at_time >= TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 30 HOUR);
INSERT mart.scans SELECT * FROM `fresh`;
-- expect: bound-narrower-than-source
-- fix: manual

-- case: a-delete-is-not-widened-over-a-pick
DELETE mart.loads WHERE day >= CURRENT_DATE() - 1;
INSERT mart.loads SELECT * FROM stage.loads WHERE day >= CURRENT_DATE() - 3 QUALIFY ROW_NUMBER() OVER (PARTITION BY id ORDER BY day DESC) = 1;
-- expect: bound-narrower-than-source
-- fix: manual

-- case: it-is-over-a-pick-within-each-day
DELETE mart.loads WHERE day >= CURRENT_DATE() - 1;
INSERT mart.loads SELECT * FROM stage.loads WHERE day >= CURRENT_DATE() - 3 QUALIFY ROW_NUMBER() OVER (PARTITION BY id, day ORDER BY kg DESC) = 1;
-- expect: bound-narrower-than-source
-- fix: unsafe

-- case: a-rank-over-all-rows-narrows-the-window
DELETE mart.loads WHERE day >= CURRENT_DATE() - 1;
INSERT mart.loads SELECT * FROM stage.loads WHERE day >= CURRENT_DATE() - 3 QUALIFY RANK() OVER (ORDER BY day DESC) = 1;
-- expect: nothing

-- case: so-does-a-rank-over-a-named-window
DELETE mart.loads WHERE day >= CURRENT_DATE() - 1;
INSERT mart.loads SELECT * FROM stage.loads WHERE day >= CURRENT_DATE() - 3 QUALIFY RANK() OVER w = 1 WINDOW w AS (ORDER BY day DESC);
-- expect: nothing

-- case: a-start-with-one-reader
CREATE TEMP TABLE `fresh` AS SELECT * FROM stage.scans WHERE at_time >= TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 1 DAY);
DELETE mart.scans WHERE DATE(at_time) >= CURRENT_DATE() - 1;
INSERT mart.scans SELECT * FROM `fresh`;
DROP TABLE `fresh`;
-- expect: partial-partition-overwrite
-- fix: unsafe

-- case: a-start-with-two
CREATE TEMP TABLE `fresh` AS SELECT * FROM stage.scans WHERE at_time >= TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 1 DAY);
DELETE mart.scans WHERE DATE(at_time) >= CURRENT_DATE() - 1;
INSERT mart.scans SELECT * FROM `fresh`;
SELECT COUNT(*) FROM `fresh`;
-- expect: partial-partition-overwrite
-- fix: manual
-- says: something else may read the staged rows

-- case: a-plain-rebuild
TRUNCATE TABLE mart.loads;
INSERT mart.loads SELECT * FROM raw.loads;
-- expect: nothing
-- note: full-reload
-- fix: unsafe

-- case: a-rebuild-with-a-second-writer
TRUNCATE TABLE mart.loads;
INSERT mart.loads SELECT * FROM raw.loads;
INSERT mart.loads SELECT * FROM stage.loads;
-- expect: nothing
-- note: full-reload
-- fix: manual

-- case: a-rebuild-with-a-bare-null
TRUNCATE TABLE mart.loads;
INSERT mart.loads SELECT id, day, NULL AS kg FROM raw.loads;
-- expect: nothing
-- note: full-reload
-- fix: manual

-- case: a-rebuild-that-renews-an-expiry
CREATE OR REPLACE TABLE mart.copy PARTITION BY day OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 9 DAY))
AS SELECT * FROM raw.loads;
-- expect: nothing
-- note: full-reload
-- fix: manual

-- case: a-rebuild-of-one-row-for-each-key
TRUNCATE TABLE mart.loads;
INSERT mart.loads SELECT * FROM raw.loads WHERE TRUE QUALIFY ROW_NUMBER() OVER (PARTITION BY id ORDER BY day DESC) = 1;
-- expect: nothing
-- note: full-reload
-- avoids: ON FALSE

-- case: totals-are-not-told-to-start-later
INSERT other.totals SELECT id, SUM(kg) FROM raw.loads GROUP BY id;
-- expect: unbounded-source
-- says: would change the result

-- case: totals-by-day-are
INSERT other.totals SELECT day, SUM(kg) FROM raw.loads GROUP BY day;
-- expect: unbounded-source
-- says: add `day >= <start>`

-- case: a-test-on-two-times
DELETE mart.rates WHERE COALESCE(until, since) >= CURRENT_DATE() - 3;
-- expect: wrapped-partition-column
-- says: also picks rows by `until`

-- case: a-count-that-is-never-updated-is-not-loaded-again
MERGE other.counts t
USING (SELECT DATE(at_time) AS day, COUNT(*) AS n FROM stage.scans WHERE DATE(at_time) > (SELECT MAX(day) FROM other.counts) GROUP BY 1) s
ON t.day = s.day WHEN NOT MATCHED THEN INSERT (day, n) VALUES (s.day, s.n);
-- expect: watermark-edge
-- fix: manual

-- case: a-delete-is-widened-to-what-the-source-keeps
CREATE TABLE raw.recent (id INT64, day DATE, kg INT64) PARTITION BY day OPTIONS (partition_expiration_days = 90);
DELETE mart.loads WHERE day >= CURRENT_DATE() - 1;
INSERT mart.loads SELECT * FROM raw.recent WHERE day >= CURRENT_DATE() - 30;
-- expect: bound-narrower-than-source
-- fix: unsafe

-- case: and-not-past-it
CREATE TABLE raw.recent (id INT64, day DATE, kg INT64) PARTITION BY day OPTIONS (partition_expiration_days = 7);
DELETE mart.loads WHERE day >= CURRENT_DATE() - 1;
INSERT mart.loads SELECT * FROM raw.recent WHERE day >= CURRENT_DATE() - 30;
-- expect: bound-narrower-than-source
-- fix: manual
-- says: insert only the dates that the DELETE clears

-- case: nor-where-the-script-clears-its-source
DELETE mart.loads WHERE day >= CURRENT_DATE() - 1;
INSERT mart.loads SELECT * FROM raw.loads WHERE day >= CURRENT_DATE() - 30;
DELETE raw.loads WHERE day < CURRENT_DATE() - 2 AND day >= CURRENT_DATE() - 9;
-- expect: bound-narrower-than-source
-- fix: manual
-- says: may no longer hold its older rows

-- case: a-joined-input-reaches-as-far
DELETE mart.loads WHERE day >= CURRENT_DATE() - 3;
INSERT mart.loads SELECT l.id, l.day, s.kg FROM raw.loads l
LEFT JOIN (SELECT * FROM stage.loads WHERE day >= CURRENT_DATE() - 7) s USING (id) WHERE l.day >= CURRENT_DATE() - 7;
-- expect: bound-narrower-than-source
-- fix: unsafe

-- case: a-joined-input-falls-short
DELETE mart.loads WHERE day >= CURRENT_DATE() - 3;
INSERT mart.loads SELECT l.id, l.day, s.kg FROM raw.loads l
LEFT JOIN (SELECT * FROM stage.loads WHERE day >= CURRENT_DATE() - 3) s USING (id) WHERE l.day >= CURRENT_DATE() - 7;
-- expect: bound-narrower-than-source
-- fix: manual
-- says: another input has a window of its own

-- case: a-later-update-moves-the-keys
MERGE mart.loads t USING (SELECT * FROM raw.loads WHERE day >= CURRENT_DATE() - 3) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg
WHEN NOT MATCHED THEN INSERT ROW;
UPDATE mart.loads SET day = DATE_TRUNC(day, MONTH) WHERE day >= CURRENT_DATE() - 3;
-- expect: unbounded-merge
-- says: cluster

-- case: a-function-of-the-project-may-read-the-clock
TRUNCATE TABLE mart.loads;
INSERT mart.loads SELECT id, day, ops.age(day) FROM raw.loads;
-- expect: nothing
-- note: full-reload
-- fix: manual

-- case: a-start-is-not-moved-for-one-input-of-two
CREATE TABLE mart.months (id INT64, day DATE, kg INT64) PARTITION BY DATE_TRUNC(day, MONTH);
DELETE mart.months WHERE day >= DATE_TRUNC(CURRENT_DATE() - 3, MONTH);
INSERT mart.months SELECT l.id, l.day, s.kg FROM raw.loads l
JOIN (SELECT * FROM stage.scans WHERE DATE(at_time) >= CURRENT_DATE() - 3) s USING (id) WHERE l.day >= CURRENT_DATE() - 3;
-- expect: partial-partition-overwrite
-- fix: manual
-- says: another input has a window of its own
