-- file: workflow_settings.yaml
defaultProject: p
defaultDataset: d
vars: {days: "3"}
-- file: includes/lookback.js
const days = Number(dataform.projectConfig.vars.days);
module.exports = { days, since: (column) => `${column} >= current_date() - ${days}` };

-- case: keyed-merge
config {
  type: "incremental",
  uniqueKey: ["id"],
  bigquery: {
    partitionBy: "day", // why
  }
}
select id, day from raw.rides ${when(incremental(), `where day >= current_date() - 3`)}
-- expect: unbounded-merge
-- at: definitions/m.sqlx:3
-- fix: unsafe
-- fixed: partitionBy: "day",\n    updatePartitionFilter: "day >= current_date() - 3", // why

-- case: keyed-merge-with-its-filter
config { type: "incremental", uniqueKey: ["id"], bigquery: { partitionBy: "day", updatePartitionFilter: "day >= current_date() - 3" } }
select id, day from raw.rides ${when(incremental(), `where day >= current_date() - 3`)}
-- expect: nothing
-- verdict: p.d.m pruned

-- case: the-nested-option-wins
config { type: "incremental", uniqueKey: ["id"], partitionBy: "day", updatePartitionFilter: "day >= current_date() - 3",
         bigquery: { updatePartitionFilter: "day >= current_date() - 1" } }
select id, day from raw.rides where day >= current_date() - 3
-- expect: bound-narrower-than-source
-- at: definitions/m.sqlx:2
-- fixed: bigquery: { updatePartitionFilter: "day >= current_date() - 3" }

-- case: the-partition-column-in-the-key
config { type: 'incremental', uniqueKey: ['id', 'day'], partitionBy: 'day' }
SELECT id, day FROM ${ref("raw", "rides")}
incremental_where { day BETWEEN CURRENT_DATE() - 3 AND CURRENT_DATE() - 1 }
-- expect: nothing
-- note: join-only-bound
-- fix: safe
-- fixed: partitionBy: 'day', updatePartitionFilter: 'day BETWEEN CURRENT_DATE() - 3 AND CURRENT_DATE() - 1' }

-- case: a-condition-that-may-add-rows
config { type: "incremental", uniqueKey: ["id", "day"], partitionBy: "day" }
select id, day from raw.rides where day >= current_date() - 3
${when(dataform.projectConfig.vars.backfill, `union all select id, day from raw.old_rides`)}
-- expect: nothing
-- note: join-only-bound
-- fix: unsafe

-- case: a-window-that-a-condition-picks
config { type: "incremental", uniqueKey: ["id", "day"], partitionBy: "day" }
select id, day from raw.rides ${when(lookback.days > 0, `where day >= current_date() - 3`)}
-- expect: nothing
-- note: join-only-bound
-- fix: unsafe
-- fixed: updatePartitionFilter: "day in unnest(m_days)"

-- case: an-include-stays-an-include
config { type: "incremental", uniqueKey: ["id"], partitionBy: "day" }
select id, day from raw.rides ${when(incremental(), `where day >= date_sub(current_date(), interval ${lookback.days} day)`)}
-- expect: unbounded-merge
-- fixed: updatePartitionFilter: `day >= date_sub(current_date(), interval ${lookback.days} day)` }

-- case: config-does-not-see-the-js-block
config { type: "incremental", uniqueKey: ["id"], partitionBy: "day" }
js { const days = 3; }
select id, day from raw.rides where day >= current_date() - ${days}
-- expect: unbounded-merge
-- fix: unsafe
-- fixed: updatePartitionFilter: "day in unnest(m_days)"

-- case: a-filter-follows-the-vars
-- flags: --vars days=9
config { type: "incremental", uniqueKey: ["id"], partitionBy: "day", updatePartitionFilter: "day >= current_date() - 3" }
select id, day from raw.rides where ${lookback.since("day")}
-- expect: bound-narrower-than-source
-- fix: manual

-- case: a-timestamp-column
config { type: "incremental", uniqueKey: ["id", "began"], partitionBy: "DATE(began)" }
select id, began from raw.rides where began >= timestamp_sub(current_timestamp(), interval 3 day)
-- expect: nothing
-- note: join-only-bound
-- fix: safe
-- fixed: "began >= timestamp(date(timestamp_sub(current_timestamp(), interval 3 day)))"

-- case: a-variable-of-the-pre-operations
config { type: "incremental", uniqueKey: ["id"], partitionBy: "day" }
pre_operations { declare first_day default (select min(day) from raw.changes) }
select id, day from raw.rides where day >= first_day
-- expect: unbounded-merge
-- fixed: updatePartitionFilter: "day >= first_day"

-- case: predicates-are-extended
config { type: "incremental", uniqueKey: ["id"], partitionBy: "day", incrementalPredicates: ["DATAFORM_DEST.is_open"] }
select id, day from raw.rides where day >= current_date() - 3
-- expect: unbounded-merge
-- fixed: ["DATAFORM_DEST.is_open", "DATAFORM_DEST.day >= current_date() - 3"]

-- case: a-filter-on-another-column-is-kept
config { type: "incremental", uniqueKey: ["id"], partitionBy: "day", updatePartitionFilter: "is_open" }
select id, day from raw.rides where day >= current_date() - 3
-- expect: unbounded-merge
-- fix: manual

-- case: a-filter-that-starts-with-a-function
config { type: "incremental", uniqueKey: ["id"], partitionBy: "DATE(began)", updatePartitionFilter: `DATE(began) >= current_date() - ${lookback.days}` }
select id, began from raw.rides
-- expect: broken-partition-filter
-- fixed: `began >= timestamp(current_date() - ${lookback.days})`

-- case: a-filter-that-starts-with-an-alias
config { type: "incremental", uniqueKey: ["id"], partitionBy: "day", updatePartitionFilter: "T.day >= current_date() - 3" }
select id, day from raw.rides
-- expect: broken-partition-filter
-- fixed: updatePartitionFilter: "day >= current_date() - 3"

-- case: a-filter-that-starts-with-its-value
config { type: "incremental", uniqueKey: ["id"], partitionBy: "day", updatePartitionFilter: "(current_date() - 3 <= day)" }
select id, day from raw.rides
-- expect: broken-partition-filter
-- fixed: updatePartitionFilter: "day >= current_date() - 3"

-- case: a-filter-that-names-its-column-twice
config { type: "incremental", uniqueKey: ["id"], partitionBy: "day", updatePartitionFilter: "day >= current_date() - 3 and day <= current_date()" }
select id, day from raw.rides
-- expect: broken-partition-filter
-- fixed: "day between current_date() - 3 and current_date()"

-- case: a-filter-with-the-old-alias-on-its-second-term
config { type: "incremental", uniqueKey: ["id"], partitionBy: "day", updatePartitionFilter: "day >= date_trunc(current_date, month) and T.day <= current_date()" }
select id, day from raw.rides
-- expect: nothing
-- verdict: p.d.m pruned

-- case: a-filter-with-an-or
config { type: "incremental", uniqueKey: ["id"], partitionBy: "day", updatePartitionFilter: "day = current_date() or DATAFORM_DEST.day is null" }
select id, day from raw.rides where day >= current_date() - 3
-- expect: broken-partition-filter
-- verdict: p.d.m full
-- fixed: updatePartitionFilter: "day >= current_date() - 3"

-- case: a-filter-with-an-or-in-brackets
config { type: "incremental", uniqueKey: ["id"], partitionBy: "day", updatePartitionFilter: "day >= current_date() - 3 and (T.is_open or T.is_late)" }
select id, day from raw.rides
-- expect: nothing

-- case: a-placeholder-in-a-quoted-filter
config { type: "incremental", uniqueKey: ["id"], partitionBy: "day", updatePartitionFilter: "day >= current_date() - ${lookback.days}" }
select id, day from raw.rides
-- expect: broken-partition-filter
-- says: backticks

-- case: a-filter-without-a-key
config { type: "incremental", assertions: { uniqueKey: ["id"] }, partitionBy: "day", updatePartitionFilter: "day = current_date()" }
select id, day from raw.rides where day = current_date()
-- expect: ignored-predicates
-- says: is only a test
-- verdict: p.d.m not-read

-- case: a-required-filter
config { type: "incremental", uniqueKey: ["id"], partitionBy: "day", requirePartitionFilter: true }
select id, day from raw.rides
-- expect: partition-filter-required, unbounded-merge

-- case: an-overwrite
config { type: "incremental", incrementalStrategy: "INSERT_OVERWRITE", partitionBy: "DATE(began)" }
select id, began from raw.rides where began >= timestamp(current_date() - 3)
-- expect: nothing
-- verdict: p.d.m pruned

-- case: an-overwrite-that-starts-inside-a-partition
config { type: "incremental", incrementalStrategy: "INSERT_OVERWRITE", partitionBy: "DATE(began)" }
select id, began from raw.rides where began >= timestamp_sub(current_timestamp(), interval 3 day)
-- expect: partial-partition-overwrite

-- case: an-overwrite-that-a-filter-narrows
config { type: "incremental", incrementalStrategy: "INSERT_OVERWRITE", partitionBy: "day", updatePartitionFilter: "day >= current_date() - 1" }
select id, day from raw.rides where day >= current_date() - 3
-- expect: bound-narrower-than-source
-- fix: manual

-- case: checkpoint-delete-insert
config { type: "incremental", partitionBy: "day" }
pre_operations {
  declare first_day default (select ifnull(max(day), date '2020-01-01') from ${self()})
  ---
  ${when(incremental(), `delete from ${self()} where day >= first_day`)}
}
select id, day from raw.rides where day >= first_day
-- expect: nothing

-- case: checkpoint-delete-and-a-wider-insert
config { type: "incremental", partitionBy: "day" }
pre_operations {
  declare first_day default (select ifnull(max(day), date '2020-01-01') from ${self()})
  ---
  ${when(incremental(), `delete from ${self()} where day >= first_day`)}
}
select id, day from raw.rides where day >= first_day - 1
-- expect: bound-narrower-than-source
-- at: definitions/m.sqlx:5

-- case: a-wider-insert-that-is-trimmed-by-an-or
config { type: "incremental", partitionBy: "day" }
pre_operations { delete from ${self()} where day >= current_date() - 3 }
select * from (select * from raw.rides where day >= current_date() - 4) where day >= current_date() - 3 or is_late
-- expect: nothing

-- case: a-watermark-on-the-start-of-a-group
config { type: "incremental" }
pre_operations { declare newest default (select max(began) from ${self()}) }
select ride_id, min(seen_at) as began from raw.pings where seen_at > newest group by ride_id
-- expect: watermark-mismatch

-- case: a-watermark-on-the-end-of-a-group
config { type: "incremental" }
pre_operations { declare newest default (select max(ended) from ${self()}) }
select ride_id, max(seen_at) as ended from raw.pings where seen_at > newest group by ride_id
-- expect: nothing

-- case: an-operation-on-another-actions-table
merge ${ref("rides")} t using (select * from raw.rides where day >= current_date() - 3) s
on t.id = s.id when not matched then insert (id, day) values (s.id, s.day)
---
select '${name()} {' -- ${not evaluated}
-- file: definitions/rides.sqlx
config { type: "table", partitionBy: "day" } select * from raw.rides
-- expect: unbounded-merge
-- at: definitions/m.sqlx:2
-- no note: not-analyzed

-- case: a-source-through-a-view
config { type: "incremental" }
select id from ${ref("recent")} where began > current_timestamp()
-- file: definitions/recent.sqlx
config { type: "view" } select * from ${ref({ schema: "raw", name: "rides" })}
-- file: definitions/rides.sqlx
config { type: "operations", hasOutput: true, schema: "raw" }
create table if not exists ${self()} (id int64, day date, began timestamp) partition by day
-- expect: unbounded-source

-- case: config-without-its-space
config{ type: "table" }
select 1
-- expect: invalid-incremental-config
-- fixed: config { type

-- case: a-key-that-is-no-array
config { type: "incremental", uniqueKey: "id", partitionBy: "day" }
select id, day from raw.rides
-- expect: invalid-incremental-config

-- case: a-disabled-action
config { type: "incremental", uniqueKey: ["id"], partitionBy: "day", disabled: true }
select id, day from raw.rides
-- expect: nothing

-- case: broken-sql
config { type: "table" }
select id
from raw.rides where where
-- expect: syntax-error
-- at: definitions/m.sqlx:3

-- case: a-block-that-is-never-closed
select 1
js { const a = `
-- expect: syntax-error
-- at: definitions/m.sqlx:2

-- case: a-nested-condition-that-gives-nothing-now
config { type: "incremental", uniqueKey: ["id", "day"], partitionBy: "day" }
select id, day from raw.rides ${when(incremental(), `where day >= current_date() - 3 ${when(lookback.days > 9, "or is_old")}`)}
-- expect: nothing
-- note: join-only-bound
-- fix: unsafe

-- case: an-include-that-is-the-whole-lookback
config { type: "incremental", uniqueKey: ["id", "day"], partitionBy: "day" }
select id, day from raw.rides ${when(incremental(), `where day >= date_sub(current_date(), interval ${lookback.days} day)`)}
-- expect: nothing
-- note: join-only-bound
-- fix: safe

-- case: a-date-that-a-var-gives
config { type: "incremental", uniqueKey: ["id", "day"], partitionBy: "day" }
select id, date_trunc(d, month) as day from raw.rides where d >= '${dataform.projectConfig.vars.start ?? "2026-01-01"}'
-- expect: nothing
-- note: join-only-bound
-- fix: unsafe
-- fixed: updatePartitionFilter: "day in unnest(m_days)"

-- case: a-function-that-ref-names
config { type: "incremental", uniqueKey: ["id", "day"], partitionBy: "day" }
select id, day from raw.rides where day >= ${ref("days_ago")}(3)
-- expect: nothing
-- note: join-only-bound
-- fix: unsafe
-- fixed: updatePartitionFilter: "day in unnest(m_days)"

-- case: a-broken-filter-keeps-its-other-column
config { type: "incremental", uniqueKey: ["id"], partitionBy: "day", updatePartitionFilter: "day >= current_date() - 3 and city = 'ghent'" }
select id, day from raw.rides where day >= current_date() - 3
-- expect: broken-partition-filter
-- fix: manual

-- case: a-predicate-without-an-alias
config { type: "incremental", uniqueKey: ["id"], partitionBy: "day", incrementalPredicates: ["day >= current_date() - 3"] }
select id, day from raw.rides where day >= current_date() - 3
-- expect: invalid-incremental-config

-- case: a-misspelt-filter
config { type: "incremental", uniqueKey: ["id"], bigquery: { partitionBy: "day", updatePartitonFilter: "day >= current_date() - 3" } }
select id, day from raw.rides where day >= current_date() - 3
-- expect: invalid-incremental-config
