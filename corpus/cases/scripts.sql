-- Scripts, templates and unknown layouts. Expectations are model-labelled from docs/pruning.md.
CREATE TABLE mart.clicks (click_id INT64, click_day DATE, shop_id INT64, amount NUMERIC) PARTITION BY click_day;
CREATE TABLE raw.clicks LIKE mart.clicks;
CREATE OR REPLACE TABLE work.this_run PARTITION BY click_day AS SELECT * FROM raw.clicks WHERE click_day = @day;
CREATE TABLE mart.shops (shop_id INT64, name STRING);

-- case: blocks-and-loops
BEGIN
  BEGIN TRANSACTION;
  outer_loop: LOOP
    IF TRUE THEN DELETE mart.clicks WHERE shop_id = 1; ELSEIF FALSE THEN LEAVE outer_loop; ELSE BREAK; END IF;
  END LOOP outer_loop;
  CASE 1 WHEN 1 THEN UPDATE mart.clicks SET amount = 0 WHERE shop_id = 1; ELSE RETURN; END CASE;
  REPEAT SELECT 1; UNTIL TRUE END REPEAT;
  COMMIT TRANSACTION;
EXCEPTION WHEN ERROR THEN ROLLBACK; RAISE USING MESSAGE = @@error.message;
END;
-- expect: unbounded-delete, unbounded-update

-- case: procedure-parameter
CREATE PROCEDURE mart.purge(IN day DATE) BEGIN DELETE mart.clicks WHERE click_day = day; END;
-- verdict: mart.clicks pruned

-- case: loop-record
FOR r IN (SELECT DISTINCT click_day FROM raw.clicks WHERE click_day > @d) DO DELETE mart.clicks WHERE click_day = r.click_day; END FOR;
-- verdict: mart.clicks pruned

-- case: constant-dynamic-sql
EXECUTE IMMEDIATE "DELETE mart.clicks " || 'WHERE\n shop_id = ?' USING 1;
-- expect: unbounded-delete

-- case: dynamic-sql-in-a-variable
DECLARE sql STRING DEFAULT FORMAT("""UPDATE %s SET amount = 0 WHERE FORMAT_DATE('%%F', click_day) = '2026-03-02'""", 'mart.clicks');
EXECUTE IMMEDIATE sql;
-- expect: wrapped-partition-column
-- fix: manual

-- case: dynamic-sql-from-data
EXECUTE IMMEDIATE (SELECT name FROM mart.shops);
-- expect: nothing
-- note: not-analyzed

-- case: next-statement-after-an-error
DELETE FROM WHERE;
DELETE mart.clicks WHERE shop_id = 1;
-- expect: syntax-error, unbounded-delete

-- case: one-error-for-a-bad-opener
IF 1 = THEN SELECT 1; END IF;
-- expect: syntax-error

-- case: temp-table
CREATE TEMP TABLE clicks PARTITION BY click_day AS SELECT * FROM raw.clicks WHERE click_day = @day;
DELETE clicks WHERE shop_id = 1;
-- expect: nothing
-- no note: unpartitioned-target

-- case: staging-table
CREATE OR REPLACE TABLE work.clicks PARTITION BY click_day AS SELECT * FROM raw.clicks WHERE click_day = @day;
DELETE work.clicks WHERE shop_id = 1;
-- expect: nothing

-- case: table-declared-in-the-same-file
CREATE TABLE IF NOT EXISTS work.clicks (shop_id INT64, click_day DATE) PARTITION BY click_day;
DELETE work.clicks WHERE shop_id = 1;
-- expect: unbounded-delete

-- case: staged-source-drives-the-merge
CREATE TEMP TABLE batch AS SELECT * FROM raw.clicks;
MERGE mart.clicks t USING batch s ON t.click_id = s.click_id AND t.click_day >= @day WHEN MATCHED THEN DELETE;
-- expect: unbounded-source

-- case: source-staged-in-another-file
INSERT mart.clicks SELECT * FROM work.this_run;
-- expect: nothing
-- note: unbounded-source

-- case: source-joined-by-key
INSERT mart.shops SELECT s.* FROM mart.shops s JOIN raw.clicks c USING (shop_id);
-- expect: nothing
-- note: unbounded-source

-- case: source-filtered-on-another-date
INSERT mart.shops SELECT 1, page FROM `raw.hits_*` WHERE event_date = '20260301';
-- expect: unbounded-source
-- says: filtered on `event_date`

-- case: count-is-free
SELECT COUNT(*) FROM raw.clicks;
-- expect: nothing
-- no note: unbounded-source

-- case: full-reload
CREATE OR REPLACE TABLE mart.daily PARTITION BY day AS SELECT click_day AS day, SUM(amount) AS total FROM raw.clicks GROUP BY 1;
-- expect: nothing
-- note: full-reload
-- fixed: SELECT IFNULL(DATE_SUB(MAX(day), INTERVAL 3 DAY), DATE '1000-01-01')
-- fixed: FROM raw.clicks WHERE (click_day >= resume_from OR click_day IS NULL) GROUP BY 1

-- case: truncate-then-insert
TRUNCATE TABLE mart.clicks;
INSERT mart.clicks SELECT * FROM raw.clicks;
-- expect: nothing
-- note: full-reload

-- case: holes-in-names-strings-and-values
DELETE `{{ project }}.mart.clicks` WHERE click_day BETWEEN '{{ macros.ds_add(ds, '-1') }}' AND ${end_day} AND shop_id = {shop};
DELETE {{.project}}.mart.clicks WHERE click_day >= DATE_SUB(CURRENT_DATE(), INTERVAL {{.days}} DAY);
-- verdict: {{.project}}.mart.clicks pruned
-- expect: nothing

-- case: hole-as-a-value-hides-nothing
DELETE mart.clicks WHERE shop_id = {{ shop }};
-- expect: unbounded-delete

-- case: hole-as-a-predicate
DELETE mart.clicks WHERE shop_id = 1 AND {{ date_filter }};
-- verdict: mart.clicks unknown
-- expect: nothing

-- case: hole-as-a-column
DELETE mart.clicks WHERE {{ column }} >= '2026-01-01';
-- verdict: mart.clicks unknown

-- case: hole-as-a-clause
SELECT * FROM raw.clicks {{ where_clause }};
-- expect: nothing
-- note: not-analyzed

-- case: tag-inside-a-statement
DELETE mart.clicks WHERE shop_id = 1 {% if recent %} AND click_day > @day {% endif %};
-- expect: nothing
-- note: unbounded-delete
-- says: when `recent` is false
-- verdict: mart.clicks unknown

-- case: tags-around-a-statement
{{ config(materialized='table') }} {# note #}
{{if .cleanup}} DELETE mart.clicks WHERE shop_id = 1; {{end}}
-- expect: unbounded-delete

-- case: configured-placeholder
-- config: [templates.vars]
-- config: dataset = "mart"
DELETE `{{ dataset }}.clicks` WHERE shop_id = 1 AND DATE_DIFF(@a, @b, DAY) > 0;
-- verdict: mart.clicks full

-- case: configuration-beats-ddl
-- config: [tables."mart.cl*"]
-- config: partition_by = "none"
DELETE mart.clicks WHERE shop_id = 1;
-- expect: nothing
-- note: unpartitioned-target

-- case: configured-layout-without-types
-- config: [tables."mart.calls"]
-- config: partition_by = "DATE(began)"
MERGE mart.calls t USING (SELECT * FROM raw.calls WHERE began >= TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 6 HOUR)) s
ON t.call_id = s.call_id AND t.began = s.began WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing
-- note: join-only-bound
-- fixed: DATE(t.began) >= DATE(TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 6 HOUR))

-- case: expected-full-scan
-- config: [tables."mart.clicks"]
-- config: full_scan = "keys span all history"
DELETE mart.clicks WHERE shop_id = 1;
-- expect: nothing

-- case: small-table
-- config: min_table_bytes = "1 GiB"
-- config: tables."mart.clicks".bytes = "900 MB"
DELETE mart.clicks WHERE shop_id = 1;
-- expect: nothing
-- note: unbounded-delete

-- case: no-layout-and-no-date
MERGE x.t USING x.s ON t.id = s.id WHEN MATCHED THEN DELETE;
-- verdict: x.t full
-- expect: nothing
-- note: unbounded-merge

-- case: no-layout-and-a-possible-bound
DELETE x.t WHERE id = 4;
-- verdict: x.t unknown

-- case: no-layout-and-text-or-truth
UPDATE x.t SET a = 1 WHERE name = 'gone' AND active = TRUE AND NOT hidden;
-- verdict: x.t full

-- case: no-layout-and-a-date-wrapper
MERGE x.t USING x.s ON DATE(t.seen) = s.day WHEN MATCHED THEN DELETE;
-- expect: wrapped-partition-column

-- case: no-layout-and-a-text-wrapper
MERGE x.t USING x.s ON LOWER(t.mail) = s.mail WHEN MATCHED THEN DELETE;
-- expect: nothing

-- case: no-layout-and-change-detection
MERGE x.t USING x.s ON t.id = s.id WHEN MATCHED AND (t.a != s.a OR t.b != s.b) THEN UPDATE SET a = s.a WHEN NOT MATCHED THEN INSERT ROW;
-- expect: nothing

-- case: no-layout-and-a-late-filter
MERGE x.t USING x.s ON t.id = s.id WHEN MATCHED AND t.day >= @since THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;
-- expect: late-partition-filter

-- case: no-layout-and-a-date-parameter
MERGE x.t USING (SELECT * FROM x.s WHERE submission_date = @submission_date) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT ROW;
-- expect: unbounded-merge
-- fix: manual
