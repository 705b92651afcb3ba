CREATE TABLE raw.lines (id INT64, line INT64, day DATE, at_time TIMESTAMP, local_time DATETIME, code STRING, total NUMERIC,
  PRIMARY KEY (id, line) NOT ENFORCED);
CREATE TABLE raw.readings (day DATE, kg NUMERIC) PARTITION BY day;
CREATE VIEW raw.latest AS SELECT * FROM raw.feed QUALIFY ROW_NUMBER() OVER (PARTITION BY id, shop ORDER BY seen DESC) = 1;

-- case: a-declared-key-that-is-finer
MERGE mart.totals t USING (SELECT id, total FROM raw.lines) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET total = s.total WHEN NOT MATCHED THEN INSERT ROW;
-- expect: duplicate-source-key
-- says: `line`

-- case: a-declared-key-that-is-matched
MERGE mart.totals t USING (SELECT id, line, total FROM raw.lines) s
ON t.id = s.id AND t.line = s.line
WHEN MATCHED THEN UPDATE SET total = s.total WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: a-declared-key-that-is-grouped-away
MERGE mart.totals t USING (SELECT id, SUM(total) AS total FROM raw.lines GROUP BY id) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET total = s.total WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: a-filter-may-leave-one-row
MERGE mart.totals t USING (SELECT id, total FROM raw.lines WHERE line = 1) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET total = s.total WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: a-join-that-fans-out
MERGE mart.totals t USING (SELECT o.id, l.total FROM raw.orders o JOIN raw.lines l ON l.id = o.id) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET total = s.total WHEN NOT MATCHED THEN INSERT ROW;
-- expect: duplicate-source-key

-- case: a-dedup-in-a-view
MERGE mart.totals t USING (SELECT id, total FROM raw.latest) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET total = s.total WHEN NOT MATCHED THEN INSERT ROW;
-- expect: duplicate-source-key

-- case: a-dedup-in-a-subquery
MERGE mart.totals t USING (SELECT id, total FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY id, shop ORDER BY seen) AS n FROM raw.feed) WHERE n = 1) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET total = s.total WHEN NOT MATCHED THEN INSERT ROW;
-- expect: duplicate-source-key

-- case: a-dedup-on-other-columns-than-the-key
MERGE mart.totals t USING (SELECT * FROM raw.quotes QUALIFY ROW_NUMBER() OVER (PARTITION BY region, team_id ORDER BY seen) = 1) s
ON t.region = s.region AND t.buyer_id = s.buyer_id
WHEN MATCHED THEN UPDATE SET total = s.total WHEN NOT MATCHED THEN INSERT ROW;
-- expect: duplicate-source-key

-- case: a-dedup-on-other-columns-than-the-own-id
MERGE mart.totals t USING (SELECT * FROM raw.quotes QUALIFY ROW_NUMBER() OVER (PARTITION BY region, team_id ORDER BY seen) = 1) s
ON t.region = s.region AND t.quote_id = s.quote_id
WHEN MATCHED THEN UPDATE SET total = s.total WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: a-hash-of-the-dedup-columns
MERGE mart.totals t USING (SELECT MD5(CONCAT(id, '-', shop)) AS id, total FROM raw.latest) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET total = s.total WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: an-element-that-is-not-in-the-key
MERGE mart.totals t USING (SELECT f.id, part.total FROM raw.feed f, UNNEST(f.parts) AS part) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET total = s.total WHEN NOT MATCHED THEN INSERT ROW;
-- expect: duplicate-source-key

-- case: an-element-that-is-the-key
MERGE mart.totals t USING (SELECT part.id, part.total FROM raw.feed f, UNNEST(f.parts) AS part) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET total = s.total WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: a-rank-with-ties
MERGE mart.totals t USING (SELECT * FROM raw.feed QUALIFY DENSE_RANK() OVER (PARTITION BY id ORDER BY seen DESC) = 1) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET total = s.total WHEN NOT MATCHED THEN INSERT ROW;
-- expect: duplicate-source-key
-- fix: unsafe
-- fixed: ROW_NUMBER() OVER

-- case: a-staged-source
CREATE TEMP TABLE batch AS SELECT id, DATE(seen) AS seen_on, SUM(total) AS total FROM raw.feed GROUP BY 1, 2;
MERGE mart.totals t USING (SELECT * FROM batch) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET total = s.total WHEN NOT MATCHED THEN INSERT ROW;
-- expect: duplicate-source-key

-- case: a-key-hashed-from-the-clock
MERGE mart.totals t USING (SELECT MD5(CONCAT(code, CAST(CURRENT_TIMESTAMP() AS STRING))) AS id, total FROM raw.feed) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET total = s.total WHEN NOT MATCHED THEN INSERT ROW;
-- expect: unstable-key

-- case: a-key-with-the-day-of-the-run
MERGE mart.totals t USING (SELECT MD5(CONCAT(code, CAST(CURRENT_DATE() AS STRING))) AS id, total FROM raw.feed) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET total = s.total WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: a-key-with-a-null-branch
MERGE mart.totals t USING (SELECT IF(code = '', NULL, code) AS id, total FROM raw.feed) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET total = s.total WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- note: nullable-key

-- case: a-key-with-a-fallback
MERGE mart.totals t USING (SELECT COALESCE(NULLIF(code, ''), 'none') AS id, total FROM raw.feed) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET total = s.total WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- no note: nullable-key

-- case: a-key-that-a-star-leaves-out
MERGE mart.totals t USING (SELECT * EXCEPT (id) FROM raw.feed) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET total = s.total WHEN NOT MATCHED THEN INSERT ROW;
-- expect: missing-column

-- case: a-key-that-a-union-lacks
MERGE mart.totals t USING (SELECT code, total FROM raw.feed UNION ALL SELECT id, total FROM raw.other) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET total = s.total WHEN NOT MATCHED THEN INSERT ROW;
-- expect: missing-column

-- case: a-timestamp-against-a-datetime
SELECT id FROM raw.lines WHERE at_time >= CURRENT_DATETIME();
-- expect: type-mismatch
-- fixed: TIMESTAMP(CURRENT_DATETIME())

-- case: a-date-against-a-datetime
SELECT id FROM raw.lines WHERE local_time >= CURRENT_DATE();
-- expect: nothing

-- case: a-date-against-a-string-column
SELECT id FROM raw.lines WHERE day = code;
-- expect: type-mismatch

-- case: a-date-less-hours
SELECT DATE_SUB(CURRENT_DATE(), INTERVAL 3 HOUR);
-- expect: type-mismatch

-- case: a-timestamp-less-a-week
SELECT TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 1 WEEK);
-- expect: type-mismatch

-- case: a-declared-variable-of-the-other-type
DECLARE since DATE DEFAULT CURRENT_DATE();
SELECT id FROM raw.lines WHERE at_time >= since;
-- expect: type-mismatch

-- case: a-variable-of-guessed-type
DECLARE since DEFAULT (SELECT DATE_SUB(MAX(seen), INTERVAL 1 DAY) FROM raw.feed);
SELECT id FROM raw.lines WHERE at_time >= since;
-- expect: nothing

-- case: a-first-sighting-that-is-only-inserted
MERGE mart.totals t USING (SELECT id, MIN(seen) AS first_seen, MAX(seen) AS last_seen FROM raw.feed WHERE day >= CURRENT_DATE() - 2 GROUP BY id) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET last_seen = s.last_seen WHEN NOT MATCHED THEN INSERT ROW;
-- flags: --ignore cost
-- expect: nothing

-- case: a-first-sighting-that-is-overwritten
MERGE mart.totals t USING (SELECT id, MIN(seen) AS first_seen, MAX(seen) AS last_seen FROM raw.feed WHERE day >= CURRENT_DATE() - 2 GROUP BY id) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET first_seen = s.first_seen WHEN NOT MATCHED THEN INSERT ROW;
-- flags: --ignore cost
-- expect: partial-aggregate

-- case: a-window-with-no-direction
MERGE mart.totals t USING (SELECT id, LAG(total) OVER (PARTITION BY id ORDER BY seen) AS total FROM raw.feed) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET total = s.total WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: an-append-from-the-watermark
INSERT mart.log SELECT id, at_time FROM raw.lines WHERE (SELECT MAX(at_time) FROM mart.log) <= at_time;
-- expect: watermark-edge
-- fixed: mart.log) < at_time

-- case: an-append-after-the-newest-day
INSERT mart.log SELECT id, at_time FROM raw.lines WHERE DATE(at_time) > (SELECT MAX(DATE(at_time)) FROM mart.log);
-- expect: watermark-edge
-- fix: manual

-- case: an-append-after-the-newest-days-are-deleted
DELETE mart.log WHERE DATE(at_time) >= CURRENT_DATE() - 1;
INSERT mart.log SELECT id, at_time FROM raw.lines WHERE DATE(at_time) > (SELECT MAX(DATE(at_time)) FROM mart.log);
-- expect: nothing

-- case: a-merge-that-replaces-after-the-newest-day
MERGE mart.daily t USING (SELECT DATE(at_time) AS day, COUNT(*) AS n FROM raw.lines
  WHERE DATE(at_time) > (SELECT MAX(day) FROM mart.daily) GROUP BY 1) s ON t.day = s.day
WHEN MATCHED THEN UPDATE SET n = s.n WHEN NOT MATCHED THEN INSERT ROW;
-- expect: watermark-edge
-- fixed: DATE(at_time) >= (SELECT

-- case: a-merge-that-adds-after-the-newest-day
MERGE mart.daily t USING (SELECT DATE(at_time) AS day, COUNT(*) AS n FROM raw.lines
  WHERE DATE(at_time) > (SELECT MAX(day) FROM mart.daily) GROUP BY 1) s ON t.day = s.day
WHEN MATCHED THEN UPDATE SET n = t.n + s.n WHEN NOT MATCHED THEN INSERT ROW;
-- expect: watermark-edge
-- fix: manual

-- case: an-append-picked-by-a-column-it-drops
INSERT mart.codes SELECT id, code FROM raw.lines WHERE day > CURRENT_DATE() - 5;
-- expect: overlapping-append

-- case: an-append-of-a-rolling-total
INSERT mart.codes SELECT code, COUNT(*) FROM raw.lines WHERE day > CURRENT_DATE() - 5 GROUP BY code;
-- expect: nothing

-- case: a-subquery-before-a-fixed-start
INSERT mart.weights SELECT * FROM raw.readings WHERE day > (SELECT MAX(day) FROM mart.weights) AND day >= '2022-01-01';
-- expect: subquery-bound
-- verdict: raw.readings pruned

-- case: a-subquery-beside-a-moving-start
INSERT mart.weights SELECT * FROM raw.readings WHERE day > (SELECT MAX(day) FROM mart.weights) AND day >= '2022-01-01' AND day >= CURRENT_DATE() - 5;
-- expect: nothing

-- case: a-rebuild-from-a-fixed-start
CREATE OR REPLACE TABLE mart.weights AS SELECT * FROM raw.readings WHERE day >= '2022-01-01';
-- expect: nothing
-- note: full-reload

-- case: a-rebuild-of-a-fixed-range
CREATE OR REPLACE TABLE mart.weights AS SELECT * FROM raw.readings WHERE day >= '2022-01-01' AND day < '2022-02-01';
-- expect: nothing
-- no note: full-reload
