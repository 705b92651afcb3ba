-- file: workflow_settings.yaml
defaultProject: p
defaultDataset: d

-- case: a-key-among-the-options
config { type: "incremental", bigquery: { uniqueKey: ["id"] } }
select id, km from raw.rides where day = current_date()
-- flags: --ignore cost
-- expect: invalid-incremental-config
-- says: move it out of `bigquery`

-- case: a-key-in-the-spelling-of-dbt
config { type: "incremental", unique_key: ["id"] }
select id, km from raw.rides where day = current_date()
-- flags: --ignore cost
-- expect: invalid-incremental-config

-- case: a-key-that-lacks-a-letter
config { type: "incremental", uniqeKey: ["id"] }
select id, km from raw.rides where day = current_date()
-- flags: --ignore cost
-- expect: invalid-incremental-config

-- case: a-key-in-its-place
config { type: "incremental", uniqueKey: ["id"] }
select id, km from raw.rides where day = current_date()
-- flags: --ignore cost
-- expect: nothing

-- case: keys-that-are-only-asserted
config { type: "incremental", assertions: { uniqueKeys: [["id"]] } }
select id, km from raw.rides where day = current_date()
-- flags: --ignore cost
-- expect: nothing

-- case: when-with-the-function
config { type: "incremental", uniqueKey: ["id"] }
select id from raw.rides ${when(incremental, "where day = current_date()")}
-- flags: --ignore cost
-- expect: invalid-incremental-config
-- says: write `incremental()`
-- at: definitions/m.sqlx:2

-- case: when-with-its-answer
config { type: "incremental", uniqueKey: ["id"] }
select id from raw.rides ${when(incremental(), "where day = current_date()")}
-- flags: --ignore cost
-- expect: nothing

-- case: a-choice-by-the-function
config { type: "incremental", uniqueKey: ["id"] }
select id from raw.rides ${incremental ? "where day = current_date()" : ""}
-- flags: --ignore cost
-- expect: invalid-incremental-config

-- case: a-choice-by-a-constant-of-that-name
config { type: "incremental", uniqueKey: ["id"] }
js { const incremental = ctx.incremental(); }
select id from raw.rides ${incremental ? "where day = current_date()" : ""}
-- flags: --ignore cost
-- expect: nothing

-- case: an-include-that-tests-the-function
config { type: "incremental", uniqueKey: ["id"] }
select id from raw.rides ${days.today(ctx)}
-- file: includes/days.js
exports.today = (c) => c.when(c.incremental, "where day = current_date()");
-- flags: --ignore cost
-- expect: invalid-incremental-config

-- case: a-script-that-tests-the-function
config { type: "incremental", uniqueKey: ["id"] }
select id, km from raw.rides where day = current_date()
-- file: definitions/n.js
publish("n", { type: "incremental" }).query((ctx) => `select id from raw.rides ${ctx.incremental ? "where day = current_date()" : ""}`);
-- flags: --ignore cost
-- expect: invalid-incremental-config

-- case: a-filter-on-the-day-of-the-release
config { type: "incremental", uniqueKey: ["id"] }
select id from raw.rides where day = '${new Date().toISOString().slice(0, 10)}'
-- flags: --ignore cost
-- expect: nothing
-- note: frozen-predicate

-- case: a-variable-with-the-day-of-the-release
config { type: "incremental", uniqueKey: ["id"] }
pre_operations { declare since default date '${new Date().toISOString().slice(0, 10)}' }
select id from raw.rides where day >= since
-- flags: --ignore cost
-- expect: nothing
-- note: frozen-predicate

-- case: a-stamp-with-the-day-of-the-release
config { type: "incremental", uniqueKey: ["id"] }
select id, '${new Date().toISOString()}' as compiled from raw.rides where day = current_date() -- ${Date.now()}
-- flags: --ignore cost
-- expect: nothing
-- no note: frozen-predicate

-- case: a-config-without-a-comma
config {
  type: "incremental"
  uniqueKey: ["id"]
}
select id, km from raw.rides where day = current_date()
-- flags: --ignore cost
-- expect: syntax-error
-- at: definitions/m.sqlx:3

-- case: a-config-that-another-tool-fills-in
config { type: "incremental", schema: {{ dataset }} }
select id, km from raw.rides where day = current_date()
-- flags: --ignore cost
-- expect: nothing
-- note: not-analyzed

-- case: a-script-without-a-comma
config { type: "incremental", uniqueKey: ["id"] }
select id, km from raw.rides where day = current_date()
-- file: definitions/n.js
publish("n", { type: "table" tags: [] });
-- flags: --ignore cost
-- expect: syntax-error

-- case: a-syntax-error-in-what-a-script-parses
config { type: "incremental", tags: JSON.parse("[a") }
select id, km from raw.rides where day = current_date()
-- flags: --ignore cost
-- expect: nothing
-- note: not-analyzed

-- case: an-operation-on-a-column-that-is-not-stored
config { type: "incremental", uniqueKey: ["id"] }
select id, km from raw.rides where day = current_date()
post_operations { ${when(incremental(), `delete from ${self()} where miles < 0`)} }
-- flags: --ignore cost
-- expect: missing-column

-- case: an-operation-on-a-column-that-it-adds
config { type: "incremental", uniqueKey: ["id"] }
select id, km from raw.rides where day = current_date()
post_operations { alter table ${self()} add column if not exists miles int64; delete from ${self()} where miles < 0 }
-- flags: --ignore cost
-- expect: nothing

-- case: a-refused-delete-reads-nothing
config { type: "incremental", bigquery: { partitionBy: "visit_day" } }
pre_operations { ${when(incremental(), `delete from ${self()} where log_day >= current_date() - 2`)} }
select id, log_day as visit_day from raw.doors ${when(incremental(), `where log_day >= current_date() - 2`)}
-- expect: missing-column
