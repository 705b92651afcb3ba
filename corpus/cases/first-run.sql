-- What is red only for a reason, and what never passes in silence. Expectations are model-labelled.
CREATE TABLE mart.rides (ride_id INT64, ride_day DATE, began TIMESTAMP, updated_at TIMESTAMP) PARTITION BY ride_day;
CREATE TABLE raw.rides LIKE mart.rides;
CREATE TABLE mart.totals (day DATE, rides INT64) PARTITION BY day;

-- case: a-positional-placeholder-is-a-value
DELETE mart.rides WHERE ride_day = '{0}';
DELETE mart.rides WHERE ride_day = %s;
-- expect: nothing
-- verdict: mart.rides pruned

-- case: a-delete-of-old-rows
DELETE mart.rides WHERE DATE(began) < CURRENT_DATE() - 400;
-- expect: nothing
-- note: unbounded-delete

-- case: a-delete-of-new-rows
DELETE mart.rides WHERE DATE(began) > CURRENT_DATE() - 4;
-- expect: unbounded-delete

-- case: a-batch-that-is-always-empty
MERGE mart.rides t USING (SELECT * FROM stage.rides WHERE 1 = 0) s ON t.ride_id = s.ride_id
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- note: unbounded-merge

-- case: a-table-with-one-row-a-day
MERGE mart.totals t USING (SELECT ride_day AS day, COUNT(*) AS rides FROM stage.rides GROUP BY 1) s ON t.day = s.day
WHEN MATCHED THEN UPDATE SET rides = s.rides;
-- expect: nothing
-- note: join-only-bound

-- case: a-change-feed
INSERT stage.changes SELECT * FROM raw.rides WHERE ride_day IS NOT NULL AND updated_at >= @since AND updated_at < @until;
-- expect: nothing
-- note: unbounded-source

-- case: a-filter-on-another-date
INSERT stage.changes SELECT * FROM raw.rides WHERE ride_day IS NOT NULL AND began >= @since AND began < @until;
-- expect: unbounded-source

-- case: a-join-on-the-day-without-a-layout
-- catalog: none
MERGE a.rides t USING a.batch s ON t.ride_id = s.ride_id AND t.ride_day = s.ride_day
WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- note: join-only-bound

-- case: a-call-of-an-unknown-procedure
CALL jobs.load_rides(3);
-- expect: nothing
-- note: not-analyzed
-- says: jobs.load_rides
