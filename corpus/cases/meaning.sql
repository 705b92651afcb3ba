-- Findings follow what a query means, and not how it is spelled. Expectations are model-labelled.
CREATE TABLE mart.crates (id INT64, kg INT64);
CREATE TABLE mart.days (id INT64, day DATE, depot STRING) PARTITION BY day;
CREATE TABLE raw.days LIKE mart.days;
CREATE TABLE raw.times (day DATE, local_time DATETIME, seen TIMESTAMP, checks ARRAY<STRUCT<seen DATE>>);

-- case: a-test-on-a-figure-leaves-the-grain
MERGE mart.crates t USING (
  SELECT id, SUM(kg) AS kg FROM x.scans GROUP BY id, depot HAVING kg > 0
) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg WHEN NOT MATCHED THEN INSERT ROW;
-- expect: duplicate-source-key

-- case: a-test-that-fixes-the-other-key-does-not
MERGE mart.crates t USING (
  SELECT id, SUM(kg) AS kg FROM x.scans GROUP BY id, depot HAVING depot = 'north'
) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: a-rank-behind-a-flag
MERGE mart.crates t USING (
  SELECT id, kg FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY id, depot ORDER BY seen DESC) = 1 AS is_last FROM x.scans) WHERE is_last
) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg WHEN NOT MATCHED THEN INSERT ROW;
-- expect: duplicate-source-key

-- case: a-rank-under-not
MERGE mart.crates t USING (
  SELECT id, kg FROM x.scans QUALIFY NOT (ROW_NUMBER() OVER (PARTITION BY id, depot ORDER BY seen DESC) > 1)
) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg WHEN NOT MATCHED THEN INSERT ROW;
-- expect: duplicate-source-key

-- case: the-newest-row-by-a-maximum
MERGE mart.crates t USING (
  SELECT id, kg FROM x.scans QUALIFY seen = MAX(seen) OVER (PARTITION BY id, depot)
) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg WHEN NOT MATCHED THEN INSERT ROW;
-- expect: duplicate-source-key

-- case: a-lookup-above-the-dedup
MERGE mart.crates t USING (
  SELECT a.id, a.kg FROM (SELECT * FROM x.scans QUALIFY ROW_NUMBER() OVER (PARTITION BY id, depot ORDER BY seen DESC) = 1) a LEFT JOIN x.depots d USING (depot)
) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg WHEN NOT MATCHED THEN INSERT ROW;
-- expect: duplicate-source-key

-- case: a-flag-may-leave-one-row
MERGE mart.crates t USING (
  SELECT id, kg FROM (SELECT * FROM x.scans QUALIFY ROW_NUMBER() OVER (PARTITION BY id, depot ORDER BY seen DESC) = 1) WHERE is_home
) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: a-range-of-values-does-not
MERGE mart.crates t USING (
  SELECT id, kg FROM (SELECT * FROM x.scans QUALIFY ROW_NUMBER() OVER (PARTITION BY id, depot ORDER BY seen DESC) = 1) WHERE kg BETWEEN 1 AND 9
) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg WHEN NOT MATCHED THEN INSERT ROW;
-- expect: duplicate-source-key

-- case: an-earlier-dedup-decides-the-rest
MERGE mart.crates t USING (
  SELECT id, SUM(kg) AS kg FROM (SELECT * FROM x.scans QUALIFY ROW_NUMBER() OVER (PARTITION BY id ORDER BY seen) = 1)
  GROUP BY id, depot
) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: a-dedup-on-an-expression-that-is-selected-outside
MERGE mart.crates t USING (
  SELECT id, LOWER(tag) AS kg FROM (
    SELECT * FROM x.scans, UNNEST(tags) AS tag QUALIFY ROW_NUMBER() OVER (PARTITION BY id, LOWER(tag) ORDER BY seen) = 1)
) s ON t.id = s.id AND t.kg = s.kg
WHEN MATCHED THEN UPDATE SET kg = s.kg WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: and-is-not-in-the-key
MERGE mart.crates t USING (
  SELECT id, LOWER(tag) AS kg FROM (
    SELECT * FROM x.scans, UNNEST(tags) AS tag QUALIFY ROW_NUMBER() OVER (PARTITION BY id, LOWER(tag) ORDER BY seen) = 1)
) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg WHEN NOT MATCHED THEN INSERT ROW;
-- expect: duplicate-source-key

-- case: positions-behind-a-star-are-unknown
MERGE mart.crates t USING (
  SELECT c.* EXCEPT (parts), SUM(kg) AS kg FROM x.scans c GROUP BY 1, 2, 3
) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: any-aggregate-needs-the-earlier-rows
MERGE mart.crates t USING (
  SELECT id, BIT_OR(kg) AS kg FROM x.scans WHERE day >= CURRENT_DATE() - 2 GROUP BY id
) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg WHEN NOT MATCHED THEN INSERT ROW;
-- expect: partial-aggregate

-- case: but-not-the-newest-element
MERGE mart.crates t USING (
  SELECT id, ARRAY_AGG(kg ORDER BY day DESC LIMIT 1)[OFFSET(0)] AS kg FROM x.scans WHERE day >= CURRENT_DATE() - 2 GROUP BY id
) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: the-oldest-element-does
MERGE mart.crates t USING (
  SELECT id, ARRAY_AGG(kg ORDER BY day LIMIT 1)[OFFSET(0)] AS kg FROM x.scans WHERE day >= CURRENT_DATE() - 2 GROUP BY id
) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg WHEN NOT MATCHED THEN INSERT ROW;
-- expect: partial-aggregate

-- case: a-name-makes-it-a-note
MERGE mart.crates t USING (
  SELECT id, SUM(kg) AS kg_3d FROM x.scans WHERE day >= CURRENT_DATE() - 2 GROUP BY id
) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg_3d WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- note: partial-aggregate

-- case: a-named-window-runs-through-time
MERGE mart.crates t USING (
  SELECT id, SUM(kg) OVER w AS kg FROM x.scans WHERE NOT (day < CURRENT_DATE() - 2)
  WINDOW w AS (PARTITION BY depot ORDER BY day)
) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg WHEN NOT MATCHED THEN INSERT ROW;
-- expect: partial-aggregate

-- case: a-named-window-within-a-day
MERGE mart.crates t USING (
  SELECT id, SUM(kg) OVER w AS kg FROM x.scans WHERE NOT (day < CURRENT_DATE() - 2)
  WINDOW w AS (PARTITION BY day ORDER BY seen)
) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: a-random-key-behind-an-anti-join
MERGE mart.crates t USING (
  SELECT FARM_FINGERPRINT(GENERATE_UUID()) AS id, kg FROM x.scans c WHERE kg NOT IN (SELECT kg FROM mart.crates)
) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: an-anti-join-on-that-very-key
MERGE mart.crates t USING (
  SELECT FARM_FINGERPRINT(GENERATE_UUID()) AS id, kg FROM x.scans c WHERE id NOT IN (SELECT id FROM mart.crates)
) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg WHEN NOT MATCHED THEN INSERT ROW;
-- expect: unstable-key

-- case: a-date-beside-a-datetime-takes-hours
SELECT DATE_ADD(IFNULL(day, local_time), INTERVAL 2 HOUR) FROM raw.times;
-- expect: nothing

-- case: a-date-beside-a-timestamp-is-refused
SELECT IF(day IS NULL, seen, day) FROM raw.times;
-- expect: type-mismatch

-- case: a-literal-takes-the-type-of-the-other-branch
SELECT 1 FROM (SELECT '2020-01-01' AS since UNION ALL SELECT since FROM x.rates) WHERE since < CURRENT_DATE();
-- expect: nothing

-- case: a-field-may-hide-a-column
SELECT (SELECT COUNT(*) FROM UNNEST(checks) WHERE seen < CURRENT_DATE()) FROM raw.times;
-- expect: nothing

-- case: but-not-behind-an-alias
SELECT (SELECT COUNT(*) FROM UNNEST(checks) c WHERE times.seen < CURRENT_DATE()) FROM raw.times;
-- expect: type-mismatch

-- case: a-migration-may-have-changed-a-type
CREATE TABLE raw.old (seen TIMESTAMP);
ALTER TABLE raw.old RENAME COLUMN seen TO seen_at;
ALTER TABLE raw.old ADD COLUMN seen DATE;
SELECT 1 FROM raw.old WHERE seen < CURRENT_DATE();
-- expect: nothing

-- case: a-column-list-names-a-staged-query
CREATE TEMP TABLE sums (crate INT64, kg INT64) AS SELECT id, SUM(kg) FROM x.scans GROUP BY id;
MERGE mart.crates t USING sums s ON t.id = s.crate WHEN MATCHED THEN UPDATE SET kg = s.kg;
-- expect: nothing

-- case: a-partitioning-by-the-date-of-a-date
CREATE TABLE mart.new PARTITION BY DATE(day) AS SELECT DATE(seen) AS day FROM x.scans;
-- expect: type-mismatch

-- case: and-of-an-instant
CREATE TABLE mart.new PARTITION BY DATE(day) AS SELECT TIMESTAMP(seen) AS day FROM x.scans;
-- expect: nothing

-- case: days-to-come-can-be-lost-too
DELETE mart.days WHERE day BETWEEN CURRENT_DATE() AND CURRENT_DATE() + 60;
INSERT mart.days SELECT * FROM raw.days WHERE day BETWEEN CURRENT_DATE() AND CURRENT_DATE() + 30;
-- expect: deletes-outside-window

-- case: a-day-of-margin-names-no-future
DELETE mart.days WHERE day BETWEEN CURRENT_DATE() AND CURRENT_DATE() + 1;
INSERT mart.days SELECT * FROM raw.days WHERE day BETWEEN CURRENT_DATE() AND CURRENT_DATE() + 0;
-- expect: nothing

-- case: an-open-delete-before-a-load-up-to-yesterday
DELETE mart.days WHERE day >= CURRENT_DATE() - 5;
INSERT mart.days SELECT * FROM raw.days WHERE day BETWEEN CURRENT_DATE() - 5 AND CURRENT_DATE() - 2;
-- expect: nothing
-- note: deletes-outside-window

-- case: an-end-at-the-present-leaves-out-nothing
MERGE mart.days t USING x.days s ON t.id = s.id AND t.day <= CURRENT_DATE() WHEN MATCHED THEN UPDATE SET depot = s.depot;
-- verdict: mart.days full

-- case: an-earlier-end-does
MERGE mart.days t USING x.days s ON t.id = s.id AND t.day <= CURRENT_DATE() - 30 WHEN MATCHED THEN UPDATE SET depot = s.depot;
-- verdict: mart.days pruned

-- case: the-form-of-a-shard-is-no-bound
INSERT mart.crates SELECT id, kg FROM `x.scans_*` WHERE REGEXP_CONTAINS(_TABLE_SUFFIX, r'^\d{8}$');
-- verdict: x.scans_* unknown

-- case: its-year-is
INSERT mart.crates SELECT id, kg FROM `x.scans_*` WHERE REGEXP_CONTAINS(_TABLE_SUFFIX, r'^2026\d{4}$');
-- verdict: x.scans_* pruned

-- case: another-time-may-hide-a-row
MERGE mart.days t USING (SELECT * FROM x.days WHERE touched >= CURRENT_TIMESTAMP() - INTERVAL 1 DAY) s
ON t.id = s.id AND t.day >= CURRENT_DATE() - 7
WHEN MATCHED THEN UPDATE SET depot = s.depot WHEN NOT MATCHED THEN INSERT (id, day) VALUES (s.id, s.day);
-- expect: nothing
-- note: bound-misses-stored-row

-- case: its-name-makes-that-a-warning
MERGE mart.days t USING (SELECT * FROM x.days WHERE revised_at >= CURRENT_TIMESTAMP() - INTERVAL 1 DAY) s
ON t.id = s.id AND t.day >= CURRENT_DATE() - 7
WHEN MATCHED THEN UPDATE SET depot = s.depot WHEN NOT MATCHED THEN INSERT (id, day) VALUES (s.id, s.day);
-- expect: bound-misses-stored-row
-- says: going by its name

-- case: and-so-does-a-declaration
MERGE mart.days t USING (SELECT * FROM x.days WHERE touched >= CURRENT_TIMESTAMP() - INTERVAL 1 DAY) s
ON t.id = s.id AND t.day >= CURRENT_DATE() - 7
WHEN MATCHED THEN UPDATE SET depot = s.depot WHEN NOT MATCHED THEN INSERT (id, day) VALUES (s.id, s.day);
-- config: [tables."x.days"]
-- config: changed_at = "touched"
-- expect: bound-misses-stored-row

-- case: each-element-gives-a-row
MERGE mart.crates t USING (
  SELECT id, part.kg FROM x.scans, UNNEST(parts) part
) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg WHEN NOT MATCHED THEN INSERT ROW;
-- expect: duplicate-source-key

-- case: unless-a-test-picks-one
MERGE mart.crates t USING (
  SELECT id, part.kg FROM x.scans LEFT JOIN UNNEST(parts) part ON part.kind = 'lid'
) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: or-its-offset
MERGE mart.crates t USING (
  SELECT id, kg FROM x.scans, UNNEST(parts) kg WITH OFFSET place WHERE place < 1
) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: or-there-is-only-one
MERGE mart.crates t USING (
  SELECT id, kg FROM x.scans, UNNEST([grams / 1000]) kg
) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: an-append-of-a-week
INSERT mart.crates SELECT id, MAX(kg) OVER (PARTITION BY id) FROM x.scans WHERE day >= CURRENT_DATE() - 7;
-- expect: overlapping-append

-- case: that-is-trimmed-to-a-day
INSERT mart.crates SELECT id, MAX(kg) OVER (PARTITION BY id) FROM x.scans WHERE day >= CURRENT_DATE() - 7 QUALIFY day = CURRENT_DATE() - 1;
-- expect: nothing

-- case: the-last-event-of-a-key-has-a-date-of-its-own
MERGE mart.days t USING (
  SELECT id, day, depot FROM x.days WHERE day >= CURRENT_DATE() - 3
  QUALIFY ROW_NUMBER() OVER (PARTITION BY id ORDER BY left_at DESC) = 1
) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET depot = s.depot WHEN NOT MATCHED THEN INSERT ROW;
-- expect: unbounded-merge
-- fix: manual

-- case: the-last-version-of-a-row-need-not
MERGE mart.days t USING (
  SELECT id, day, depot FROM x.days WHERE day >= CURRENT_DATE() - 3
  QUALIFY ROW_NUMBER() OVER (PARTITION BY id ORDER BY loaded_at DESC) = 1
) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET depot = s.depot WHEN NOT MATCHED THEN INSERT ROW;
-- expect: unbounded-merge
-- fix: unsafe

-- case: one-day-cuts-a-running-number-too
MERGE mart.crates t USING (
  SELECT id, ROW_NUMBER() OVER (PARTITION BY depot ORDER BY day) AS kg FROM x.scans WHERE day = CURRENT_DATE() - 1
) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET kg = s.kg WHEN NOT MATCHED THEN INSERT ROW;
-- expect: partial-aggregate
