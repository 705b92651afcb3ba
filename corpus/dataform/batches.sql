-- Edits to `pre_operations`, and where they are withheld. Expectations are model-labelled.
-- file: workflow_settings.yaml
defaultProject: p
defaultDataset: d
-- file: definitions/pings.sqlx
config { type: "table", bigquery: { partitionBy: "day" } }
select id, day from raw.pings

-- case: a-batch-without-a-window
config { type: "incremental", uniqueKey: ["id"], bigquery: { partitionBy: "day" } }
select id, day from raw.feed where loaded_at > current_timestamp() - interval 1 day
-- expect: unbounded-merge
-- fix: unsafe
-- fixed: assert not exists (select 1 from m_batch where day is null)
-- fixed: select * from m_batch

-- case: a-date-in-the-key-cannot-be-null
config { type: "incremental", uniqueKey: ["id", "day"], bigquery: { partitionBy: "day" } }
select id, day from raw.feed where loaded_at > current_timestamp() - interval 1 day
-- expect: join-only-bound
-- avoids: NULL

-- case: the-block-that-is-there-is-extended
config { type: "incremental", uniqueKey: ["id"], bigquery: { partitionBy: "day" } }
pre_operations {
  create temp function f(x int64) as (x);
}
select f(id) as id, day from raw.feed where loaded_at > current_timestamp() - interval 1 day
-- expect: unbounded-merge
-- fixed: pre_operations {\n  declare m_days array<date>;\n  create temp function

-- case: a-type-that-is-not-known
config { type: "incremental", uniqueKey: ["id"], bigquery: { partitionBy: "DATE(ts)" } }
select id, ts from raw.feed where loaded_at > current_timestamp() - interval 1 day
-- expect: unbounded-merge
-- fixed: declare m_first default (select min(ts) from m_batch);
-- fixed: post_operations {\n  end;\n}

-- case: a-schema-change-hides-variables
config { type: "incremental", uniqueKey: ["id"], onSchemaChange: "EXTEND", bigquery: { partitionBy: "day" } }
select id, day from raw.feed where loaded_at > current_timestamp() - interval 1 day
-- expect: unbounded-merge
-- fix: manual
-- says: sees no variable

-- case: a-watermark-becomes-a-variable
config { type: "incremental" }
select id, day from ${ref("pings")} ${when(incremental(), `where day > (select max(day) from ${self()})`)}
-- expect: subquery-bound
-- fixed: ${when(incremental(), `declare day_bound default (select max(day) from ${self()});`)}
-- fixed: `where day > day_bound`

-- case: keys-that-move-are-clustered
config { type: "incremental", uniqueKey: ["id"], bigquery: { partitionBy: "day" } }
select id, current_date() as day from raw.feed
-- expect: unbounded-merge
-- fixed: clusterBy: ["id"]
