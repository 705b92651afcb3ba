-- What edits need in a Dataform project. Expectations are model-labelled.
-- file: workflow_settings.yaml
defaultProject: p
defaultDataset: d

-- case: a-unit-test-has-no-pre-operations
config { type: "incremental", uniqueKey: ["id"], bigquery: { partitionBy: "day" } }
select id, day from raw.feed
-- file: definitions/tests.js
test("t").dataset("m").expect("select 1");
-- expect: unbounded-merge
-- fix: manual
-- says: a unit test

-- case: the-query-gives-the-type
config { type: "incremental", uniqueKey: ["id"], bigquery: { partitionBy: "TIMESTAMP_TRUNC(dt, DAY)" } }
select id, datetime(seen_at, 'Asia/Baku') as dt from raw.feed
-- expect: unbounded-merge
-- fixed: prunelint_last datetime;

-- case: a-full-refresh-does-not-recluster
config { type: "incremental", uniqueKey: ["id"], bigquery: { partitionBy: "day" } }
select id, max(day) as day from raw.feed group by id
-- expect: unbounded-merge
-- says: BigQuery refuses a full refresh
