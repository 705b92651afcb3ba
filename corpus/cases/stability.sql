-- What shows that keys move between partitions. Expectations are model-labelled.
CREATE TABLE mart.boats (hull INT64, day DATE, last_day DATE, knots INT64) PARTITION BY day;
CREATE TABLE mart.sorted LIKE mart.boats CLUSTER BY hull;

-- case: nothing-shows-a-move
MERGE mart.boats t USING (SELECT * FROM x.log WHERE day >= @from) s ON t.hull = s.hull
WHEN MATCHED THEN UPDATE SET knots = s.knots WHEN NOT MATCHED THEN INSERT (hull, day) VALUES (s.hull, s.day);
-- expect: unbounded-merge
-- fix: unsafe
-- says: right if a source row always carries the same `day` as the stored row with its key

-- case: the-date-is-updated
MERGE mart.boats t USING (SELECT * FROM x.log WHERE day >= @from) s ON t.hull = s.hull
WHEN MATCHED THEN UPDATE SET day = s.day WHEN NOT MATCHED THEN INSERT (hull, day) VALUES (s.hull, s.day);
-- config: [tables."mart.boats"]
-- config: stable_partition = true
-- expect: unbounded-merge
-- fix: manual
-- says: is updated by this load

-- case: its-value-updates-another-column
MERGE mart.boats t USING (SELECT * FROM x.log WHERE day >= @from) s ON t.hull = s.hull
WHEN MATCHED THEN UPDATE SET last_day = s.day WHEN NOT MATCHED THEN INSERT (hull, day) VALUES (s.hull, s.day);
-- expect: unbounded-merge
-- fix: manual
-- says: is set on insert only

-- case: the-table-is-clustered-already
MERGE mart.sorted t USING (SELECT * FROM x.log WHERE day >= @from) s ON t.hull = s.hull
WHEN MATCHED THEN UPDATE SET day = s.day WHEN NOT MATCHED THEN INSERT (hull, day) VALUES (s.hull, s.day);
-- expect: nothing
-- says: which is all that can be done

-- case: a-rank-picks-by-the-date
MERGE mart.boats t USING (
  SELECT * FROM (SELECT hull, day, RANK() OVER (PARTITION BY hull ORDER BY day DESC) AS place FROM x.log WHERE day >= @from)
  WHERE place = 1
) s ON t.hull = s.hull WHEN NOT MATCHED THEN INSERT (hull, day) VALUES (s.hull, s.day);
-- expect: unbounded-merge
-- fix: manual
-- says: depends on which of a key's rows the batch holds

-- case: a-rank-picks-within-the-date
MERGE mart.boats t USING (
  SELECT * FROM (SELECT hull, day, RANK() OVER (PARTITION BY hull, day ORDER BY knots) AS place FROM x.log WHERE day >= @from)
  WHERE place = 1
) s ON t.hull = s.hull WHEN NOT MATCHED THEN INSERT (hull, day) VALUES (s.hull, s.day);
-- expect: unbounded-merge
-- fix: unsafe

-- case: a-maximum-picks-by-the-date
MERGE mart.boats t USING (
  SELECT hull, day FROM x.log WHERE day >= @from AND (hull, day) IN (SELECT (hull, MAX(day)) FROM x.log GROUP BY hull)
) s ON t.hull = s.hull WHEN NOT MATCHED THEN INSERT (hull, day) VALUES (s.hull, s.day);
-- expect: unbounded-merge
-- fix: manual

-- case: a-removal-has-no-date
MERGE mart.boats t USING (SELECT hull, day FROM x.log WHERE day >= @from UNION ALL SELECT hull, CAST(NULL AS DATE) FROM x.sunk) s
ON t.hull = s.hull WHEN MATCHED AND s.day IS NULL THEN DELETE WHEN NOT MATCHED THEN INSERT (hull, day) VALUES (s.hull, s.day);
-- expect: unbounded-merge
-- fix: manual
-- says: is missing in some source rows

-- case: the-date-of-the-run
MERGE mart.boats t USING (SELECT hull, CURRENT_DATE() AS day FROM x.log) s ON t.hull = s.hull
WHEN NOT MATCHED THEN INSERT (hull, day) VALUES (s.hull, s.day);
-- expect: unbounded-merge
-- says: is set anew by each load

-- case: the-key-holds-that-date
MERGE mart.boats t USING (SELECT FARM_FINGERPRINT(CONCAT(hull, CURRENT_DATE())) AS hull, CURRENT_DATE() AS day FROM x.log) s
ON t.hull = s.hull WHEN NOT MATCHED THEN INSERT (hull, day) VALUES (s.hull, s.day);
-- expect: unbounded-merge
-- avoids: set anew

-- case: a-match-reaches-a-week-back
MERGE mart.boats t USING (SELECT hull, DATE(day) AS day FROM x.log WHERE day >= DATE '2025-03-10') s
ON t.hull = s.hull AND t.day >= s.day - 7 WHEN MATCHED THEN UPDATE SET knots = 0;
-- expect: join-only-bound
-- fix: safe
-- fixed: AND t.day >= DATE '2025-03-03'

-- case: a-match-reaches-all-the-way-back
MERGE mart.boats t USING (SELECT * FROM x.log WHERE day >= DATE '2025-03-10') s
ON t.hull = s.hull AND t.day < s.day WHEN MATCHED THEN UPDATE SET knots = 0;
-- expect: join-only-bound
-- fix: manual
-- says: is matched across dates

-- case: a-promise-does-not-cover-a-namesake
UPDATE mart.boats t SET knots = 0 FROM (SELECT * FROM x.fines WHERE day >= @from) s WHERE t.hull = s.hull;
-- config: [tables."mart.boats"]
-- config: stable_partition = true
-- expect: unbounded-update
-- fix: unsafe
