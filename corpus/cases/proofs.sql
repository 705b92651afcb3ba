-- What is no proof of harm, each beside a twin that is. Expectations are model-labelled.
CREATE TABLE mart.clicks (click_id INT64, click_day DATE) PARTITION BY click_day;
CREATE TABLE mart.monthly (click_id INT64, click_day DATE) PARTITION BY DATE_TRUNC(click_day, MONTH);
CREATE TABLE mart.calls (call_id INT64, began TIMESTAMP) PARTITION BY DATE(began);
CREATE TABLE web.pages (seen DATE, page_id INT64) PARTITION BY seen OPTIONS (require_partition_filter = TRUE);
CREATE TABLE web.scrolls LIKE web.pages;

-- case: an-age-column-may-narrow-the-source
DELETE mart.clicks WHERE click_day >= CURRENT_DATE() - 2;
INSERT mart.clicks SELECT click_id, click_day FROM (
  SELECT *, DATE_DIFF(CURRENT_DATE(), click_day, DAY) AS age FROM x.clicks WHERE click_day >= CURRENT_DATE() - 9
) WHERE age < 3;
-- expect: nothing

-- case: a-flag-on-an-amount-does-not
DELETE mart.clicks WHERE click_day >= CURRENT_DATE() - 2;
INSERT mart.clicks SELECT click_id, click_day FROM (
  SELECT *, amount > 0 AS is_paid FROM x.clicks WHERE click_day >= CURRENT_DATE() - 9
) WHERE is_paid;
-- expect: bound-narrower-than-source
-- fix: unsafe

-- case: a-join-to-recent-keys-may-narrow-the-source
DELETE mart.clicks WHERE click_day >= CURRENT_DATE() - 2;
INSERT mart.clicks SELECT click_id, c.click_day FROM x.clicks c
JOIN (SELECT click_id FROM x.log WHERE logged_day >= CURRENT_DATE() - 2) USING (click_id)
WHERE c.click_day >= CURRENT_DATE() - 9;
-- expect: nothing

-- case: so-may-a-list-of-recent-keys
DELETE mart.clicks WHERE click_day >= CURRENT_DATE() - 2;
INSERT mart.clicks SELECT click_id, click_day FROM x.clicks
WHERE click_day >= CURRENT_DATE() - 9 AND click_id IN (SELECT id FROM x.log WHERE logged_day >= CURRENT_DATE() - 2);
-- expect: nothing

-- case: a-list-of-all-keys-does-not
DELETE mart.clicks WHERE click_day >= CURRENT_DATE() - 2;
INSERT mart.clicks SELECT click_id, click_day FROM x.clicks
WHERE click_day >= CURRENT_DATE() - 9 AND click_id IN (SELECT id FROM x.log);
-- expect: bound-narrower-than-source

-- case: an-expired-day-is-dropped
DELETE mart.clicks WHERE click_day = @day - 400;
INSERT mart.clicks SELECT click_id, click_day FROM x.clicks WHERE click_day = @day;
-- expect: nothing

-- case: the-day-before-is-a-slip
DELETE mart.clicks WHERE click_day = @day - 1;
INSERT mart.clicks SELECT click_id, click_day FROM x.clicks WHERE click_day = @day;
-- expect: bound-narrower-than-source, deletes-outside-window

-- case: rows-that-have-just-expired-come-once
DELETE mart.clicks WHERE click_day < @day - 30;
DELETE mart.clicks WHERE click_day >= @day - 60;
INSERT mart.clicks SELECT click_id, click_day FROM x.clicks WHERE click_day >= @day - 61;
-- expect: nothing

-- case: a-source-without-rows-repeats-none
DELETE mart.clicks WHERE click_day >= @day;
INSERT mart.clicks SELECT click_id, click_day FROM x.clicks
WHERE click_day >= @day - 5 AND paid_day > '2025-02-01' AND paid_day < '2025-01-01';
-- expect: nothing

-- case: a-later-rebuild-may-remove-the-copies
DELETE mart.clicks WHERE click_day >= @day;
INSERT mart.clicks SELECT click_id, click_day FROM x.clicks WHERE click_day >= @day - 5;
CREATE OR REPLACE TABLE mart.clicks PARTITION BY click_day AS SELECT DISTINCT * FROM mart.clicks WHERE click_day > '2015-01-01';
-- expect: nothing
-- note: bound-narrower-than-source
-- says: a later statement may make up for it
-- fix: manual

-- case: a-later-retention-does-not
DELETE mart.clicks WHERE click_day >= @day;
INSERT mart.clicks SELECT click_id, click_day FROM x.clicks WHERE click_day >= @day - 5;
DELETE mart.clicks WHERE click_day < @day - 400;
-- expect: bound-narrower-than-source

-- case: an-unknown-procedure-may-refill
DELETE mart.clicks WHERE click_day >= @day - 5;
INSERT mart.clicks SELECT click_id, click_day FROM x.clicks WHERE click_day >= @day;
CALL x.catch_up();
-- expect: nothing
-- note: deletes-outside-window

-- case: a-rollback-in-a-handler-undoes-nothing
BEGIN
  BEGIN TRANSACTION;
  DELETE mart.clicks WHERE click_day >= @day - 5;
  INSERT mart.clicks SELECT click_id, click_day FROM x.clicks WHERE click_day >= @day;
  COMMIT TRANSACTION;
EXCEPTION WHEN ERROR THEN
  ROLLBACK TRANSACTION;
END;
-- expect: deletes-outside-window

-- case: one-days-snapshot-syncs-every-key
MERGE x.members t USING (SELECT id, taken_on FROM x.roster WHERE taken_on = CURRENT_DATE()) s ON t.id = s.id
WHEN NOT MATCHED THEN INSERT (id, taken_on) VALUES (s.id, s.taken_on)
WHEN NOT MATCHED BY SOURCE THEN DELETE;
-- expect: by-source-scan
-- note: deletes-outside-window

-- case: one-day-of-a-dated-key-wipes-history
MERGE x.members t USING (SELECT id, taken_on FROM x.roster WHERE taken_on = CURRENT_DATE()) s
ON t.id = s.id AND t.taken_on = s.taken_on
WHEN NOT MATCHED THEN INSERT (id, taken_on) VALUES (s.id, s.taken_on)
WHEN NOT MATCHED BY SOURCE THEN DELETE;
-- expect: by-source-scan, deletes-outside-window

-- case: a-stamped-copy-replaces-older-ones
DELETE mart.clicks WHERE click_day >= CURRENT_DATE() - 2;
INSERT mart.clicks SELECT click_id, CURRENT_DATE() FROM x.clicks;
-- expect: nothing
-- note: deletes-outside-window

-- case: a-month-that-starts-before-the-window-is-not-put-back
DELETE mart.monthly WHERE click_day >= DATE_TRUNC(CURRENT_DATE() - 40, MONTH);
INSERT mart.monthly SELECT click_id, billing_month FROM x.bills WHERE billing_month >= CURRENT_DATE() - 40;
-- expect: partial-partition-overwrite

-- case: a-column-of-days-does-not
DELETE mart.monthly WHERE click_day >= DATE_TRUNC(CURRENT_DATE() - 40, MONTH);
INSERT mart.monthly SELECT click_id, billing_day FROM x.bills WHERE billing_day >= CURRENT_DATE() - 40;
-- expect: partial-partition-overwrite

-- case: the-real-offset-of-a-zone
DELETE mart.clicks WHERE click_day = DATE '2025-02-03';
INSERT mart.clicks SELECT id, DATE(rung_at, 'Asia/Kolkata') FROM x.rings
WHERE rung_at >= '2025-02-02 18:30:00' AND rung_at < '2025-02-03 18:30:00';
-- expect: nothing

-- case: half-an-hour-off-it
DELETE mart.clicks WHERE click_day = DATE '2025-02-03';
INSERT mart.clicks SELECT id, DATE(rung_at, 'Asia/Kolkata') FROM x.rings
WHERE rung_at >= '2025-02-02 18:00:00' AND rung_at < '2025-02-03 18:30:00';
-- expect: bound-narrower-than-source

-- case: a-required-filter-may-cross-a-join
SELECT * FROM (SELECT * FROM web.pages LEFT JOIN web.scrolls USING (seen, page_id)) WHERE seen = @day;
-- expect: nothing

-- case: not-without-the-equality
SELECT p.* FROM web.pages p LEFT JOIN web.scrolls USING (page_id) WHERE p.seen = @day;
-- expect: partition-filter-required

-- case: a-required-filter-behind-a-constant-switch
SELECT * FROM web.pages WHERE CASE WHEN @all THEN seen >= '2021-01-01' ELSE seen = @day END;
-- expect: nothing

-- case: from-before-history-until-today
DELETE mart.clicks WHERE click_day >= '1901-01-01' AND click_day <= CURRENT_DATE();
-- verdict: mart.clicks full

-- case: from-last-year-until-today
DELETE mart.clicks WHERE click_day >= '2025-01-01' AND click_day <= CURRENT_DATE();
-- verdict: mart.clicks pruned

-- case: null-above-an-outer-join
WITH j AS (SELECT c.click_day FROM x.ids LEFT JOIN mart.clicks c USING (click_id)) SELECT * FROM j WHERE click_day IS NULL;
-- verdict: mart.clicks full

-- case: null-above-an-inner-join
WITH j AS (SELECT c.click_day FROM x.ids JOIN mart.clicks c USING (click_id)) SELECT * FROM j WHERE click_day IS NULL;
-- verdict: mart.clicks pruned

-- case: a-window-on-the-days-of-another-zone
SELECT * FROM (SELECT DATE(began) AS d, COUNT(*) OVER (PARTITION BY DATE(began, 'Europe/Oslo')) FROM mart.calls) WHERE d = @day;
-- verdict: mart.calls full

-- case: a-window-on-the-same-days
SELECT * FROM (SELECT DATE(began) AS d, COUNT(*) OVER (PARTITION BY DATE(began)) FROM mart.calls) WHERE d = @day;
-- verdict: mart.calls pruned
