-- The shapes that `./dev ask` has BigQuery run. The tables are synthetic, and no shape changes the rows that another reads.
CREATE TABLE lab.feed PARTITION BY day AS
SELECT id, CURRENT_DATE() - DIV(id, 1000) AS day, TIMESTAMP(CURRENT_DATE() - DIV(id, 1000)) AS ts, 1 AS amount
FROM UNNEST(GENERATE_ARRAY(0, 99999)) AS id;
CREATE TABLE lab.days PARTITION BY day AS SELECT * FROM lab.feed;
CREATE TABLE lab.times PARTITION BY DATE(ts) AS SELECT * FROM lab.feed;
CREATE TABLE lab.clustered PARTITION BY day CLUSTER BY id AS SELECT * FROM lab.feed;
CREATE TABLE lab.flat AS SELECT * FROM lab.feed;
CREATE TABLE lab.batch AS SELECT * FROM lab.feed WHERE id < 4000;
CREATE TABLE lab.shard_20260101 AS SELECT * FROM lab.feed WHERE id < 4000;
CREATE TABLE lab.shard_20260102 AS SELECT * FROM lab.feed WHERE id >= 4000;
CREATE TABLE lab.sink PARTITION BY day AS SELECT * FROM lab.feed WHERE FALSE;

-- shape: a source with no bound
INSERT lab.sink SELECT * FROM lab.feed;
-- shape: a constant bound
INSERT lab.sink SELECT * FROM lab.feed WHERE day >= CURRENT_DATE() - 3;
-- shape: DATE around the column
INSERT lab.sink SELECT * FROM lab.times WHERE DATE(ts) >= CURRENT_DATE() - 3;
-- shape: DATE with a time zone
INSERT lab.sink SELECT * FROM lab.times WHERE DATE(ts, 'Europe/Oslo') >= CURRENT_DATE() - 3;
-- shape: DATE_DIFF around the column
INSERT lab.sink SELECT * FROM lab.feed WHERE DATE_DIFF(CURRENT_DATE(), day, DAY) <= 3;
-- shape: FORMAT_DATE around the column
INSERT lab.sink SELECT * FROM lab.feed WHERE FORMAT_DATE('%F', day) = FORMAT_DATE('%F', CURRENT_DATE());
-- shape: a cast to text
INSERT lab.sink SELECT * FROM lab.feed WHERE CAST(day AS STRING) >= CAST(CURRENT_DATE() - 3 AS STRING);
-- shape: arithmetic on the column
INSERT lab.sink SELECT * FROM lab.feed WHERE day + 3 >= CURRENT_DATE();
-- shape: UNIX_DATE around the column
INSERT lab.sink SELECT * FROM lab.feed WHERE UNIX_DATE(day) >= UNIX_DATE(CURRENT_DATE() - 3);
-- shape: a condition that is never true
INSERT lab.sink SELECT * FROM lab.feed WHERE FALSE;
-- shape: IS NULL
INSERT lab.sink SELECT * FROM lab.feed WHERE day IS NULL;
-- shape: IS NOT NULL
INSERT lab.sink SELECT * FROM lab.feed WHERE day IS NOT NULL;
-- shape: an end at the present
INSERT lab.sink SELECT * FROM lab.feed WHERE day <= CURRENT_DATE();
-- shape: another column of the row
INSERT lab.sink SELECT * FROM lab.feed WHERE day > DATE(ts);
-- shape: a subquery
INSERT lab.sink SELECT * FROM lab.feed WHERE day >= (SELECT MIN(day) FROM lab.batch);
-- shape: a subquery on a clustered table
INSERT lab.sink SELECT * FROM lab.clustered WHERE day >= (SELECT MIN(day) FROM lab.batch);
-- shape: a join to one row of constants
INSERT lab.sink SELECT f.* FROM lab.feed f JOIN (SELECT CURRENT_DATE() - 3 AS first) p ON f.day = p.first;
-- shape: a range from one row of constants
INSERT lab.sink SELECT f.* FROM lab.feed f, (SELECT CURRENT_DATE() - 3 AS first) p WHERE f.day >= p.first;
-- shape: an OR with a free branch
INSERT lab.sink SELECT * FROM lab.feed WHERE day >= CURRENT_DATE() - 3 OR amount < 0;
-- shape: a bound above a ranking
INSERT lab.sink SELECT id, day, ts, amount
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY id ORDER BY day DESC) AS place FROM lab.feed)
WHERE place = 1 AND day >= CURRENT_DATE() - 3;
-- shape: a bound above a LIMIT
INSERT lab.sink SELECT * FROM (SELECT * FROM lab.feed LIMIT 10) WHERE day >= CURRENT_DATE() - 3;
-- shape: a bound on the kept side of an outer join
INSERT lab.sink SELECT f.* FROM lab.feed f LEFT JOIN lab.batch b ON b.id = f.id AND f.day >= CURRENT_DATE() - 3;
-- shape: a filter on shards
INSERT lab.sink SELECT * FROM `lab.shard_*` WHERE _TABLE_SUFFIX = '20260101';
-- shape: a MERGE by a key alone
MERGE lab.days t USING (SELECT * FROM lab.feed WHERE day >= CURRENT_DATE() - 3) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET amount = s.amount WHEN NOT MATCHED THEN INSERT ROW;
-- shape: a MERGE from a batch with no window
MERGE lab.days t USING lab.batch s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET amount = s.amount WHEN NOT MATCHED THEN INSERT ROW;
-- shape: the same on a table that is partitioned by a timestamp
MERGE lab.times t USING lab.batch s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET amount = s.amount WHEN NOT MATCHED THEN INSERT ROW;
-- shape: the same on a table that is clustered on the key
MERGE lab.clustered t USING lab.batch s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET amount = s.amount WHEN NOT MATCHED THEN INSERT ROW;
-- shape: the same on a table without partitions
MERGE lab.flat t USING lab.batch s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET amount = s.amount WHEN NOT MATCHED THEN INSERT ROW;
-- shape: a MERGE that equates the partition column
MERGE lab.days t USING lab.batch s ON t.id = s.id AND t.day = s.day
WHEN MATCHED THEN UPDATE SET amount = s.amount WHEN NOT MATCHED THEN INSERT ROW;
-- shape: the same from a source with a bound
MERGE lab.days t USING (SELECT * FROM lab.feed WHERE day >= CURRENT_DATE() - 3) s ON t.id = s.id AND t.day = s.day
WHEN MATCHED THEN UPDATE SET amount = s.amount WHEN NOT MATCHED THEN INSERT ROW;
-- shape: ranges with OR, as the macro for dbt writes them
MERGE lab.days t USING lab.batch s
ON t.id = s.id AND (t.day BETWEEN CURRENT_DATE() - 9 AND CURRENT_DATE() - 8 OR t.day BETWEEN CURRENT_DATE() - 5 AND CURRENT_DATE() OR t.day IS NULL)
WHEN MATCHED THEN UPDATE SET amount = s.amount;
-- shape: a key that may be NULL
MERGE lab.days t USING lab.batch s ON t.id IS NOT DISTINCT FROM s.id AND t.day >= CURRENT_DATE() - 3
WHEN MATCHED THEN UPDATE SET amount = s.amount;
-- shape: a bound in WHEN MATCHED, with an INSERT
MERGE lab.days t USING lab.batch s ON t.id = s.id
WHEN MATCHED AND t.day >= CURRENT_DATE() - 3 THEN UPDATE SET amount = s.amount WHEN NOT MATCHED THEN INSERT ROW;
-- shape: a bound in WHEN MATCHED, with no INSERT
MERGE lab.days t USING lab.batch s ON t.id = s.id
WHEN MATCHED AND t.day >= CURRENT_DATE() - 3 THEN UPDATE SET amount = s.amount;
-- shape: a bound on the source in ON, with an INSERT
MERGE lab.sink t USING lab.feed s ON t.id = s.id AND s.day >= CURRENT_DATE() - 3 AND t.day >= CURRENT_DATE() - 3
WHEN MATCHED AND s.amount < 0 THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;
-- shape: NOT MATCHED BY SOURCE with no bound
MERGE lab.days t USING lab.batch s ON t.id = s.id WHEN NOT MATCHED BY SOURCE AND t.amount < 0 THEN DELETE;
-- shape: NOT MATCHED BY SOURCE with a bound
MERGE lab.days t USING (SELECT * FROM lab.feed WHERE day >= CURRENT_DATE() - 3) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET amount = s.amount
WHEN NOT MATCHED BY SOURCE AND t.day >= CURRENT_DATE() - 3 THEN DELETE;
-- shape: the same with an INSERT
MERGE lab.days t USING (SELECT * FROM lab.feed WHERE day >= CURRENT_DATE() - 3) s ON t.id = s.id
WHEN NOT MATCHED THEN INSERT ROW WHEN NOT MATCHED BY SOURCE AND t.day >= CURRENT_DATE() - 3 THEN DELETE;
-- shape: the same with the bound in ON too
MERGE lab.days t USING (SELECT * FROM lab.feed WHERE day >= CURRENT_DATE() - 3) s ON t.id = s.id AND t.day >= CURRENT_DATE() - 3
WHEN NOT MATCHED THEN INSERT ROW WHEN NOT MATCHED BY SOURCE AND t.day >= CURRENT_DATE() - 3 THEN DELETE;
-- shape: an overwrite with ON FALSE
MERGE lab.days t USING (SELECT * FROM lab.feed WHERE day >= CURRENT_DATE() - 3) s ON FALSE
WHEN NOT MATCHED THEN INSERT ROW WHEN NOT MATCHED BY SOURCE AND t.day >= CURRENT_DATE() - 3 THEN DELETE;
-- shape: an UPDATE that ends at the present
UPDATE lab.days SET amount = 1 WHERE day <= CURRENT_DATE();
-- shape: a DELETE of every row
DELETE lab.sink WHERE TRUE;
