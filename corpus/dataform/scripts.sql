-- file: dataform.json
{"warehouse": "bigquery", "defaultDatabase": "p", "defaultSchema": "d", "schemaSuffix": "dev"}
-- file: definitions/wasteful.sqlx
config { type: "incremental", uniqueKey: ["id"], partitionBy: "day" }
select id, day from raw.rides

-- case: one-call-of-publish
select 1
-- file: definitions/wasteful.sqlx
-- file: definitions/rides.js
publish("rides")
  .config({ type: "incremental", uniqueKey: ["id"] })
  .bigquery({ partitionBy: "day" })
  .query((ctx) => `select id, day from raw.rides ${ctx.when(ctx.incremental(), `where day >= current_date() - 3`)}`);
-- expect: unbounded-merge
-- at: definitions/rides.js:2
-- says: `rides`
-- fixed: .bigquery({ partitionBy: "day", updatePartitionFilter: "day >= current_date() - 3" })

-- case: a-call-that-a-loop-shares
select 1
-- file: definitions/wasteful.sqlx
-- file: definitions/rides.js
for (const city of ["a", "b"]) {
  publish(city, { type: "incremental", uniqueKey: ["id"], partitionBy: "day" })
    .query("select id, day from raw.rides where day >= current_date() - 3");
}
-- expect: unbounded-merge, unbounded-merge
-- fix: manual

-- case: an-installed-package
select 1
-- file: definitions/wasteful.sqlx
-- file: definitions/rides.js

require("loads")("rides");
-- file: node_modules/loads/package.json
{"main": "lib/main"}
-- file: node_modules/loads/lib/main.js
const { key } = require("../keys.json");
module.exports = (name) => publish(name, { type: "incremental", uniqueKey: [key], partitionBy: "day" }).query("select * from raw.rides");
-- file: node_modules/loads/keys.json
{"key": "id"}
-- expect: unbounded-merge
-- at: definitions/rides.js:2
-- fix: manual

-- case: actions-in-yaml
select 1
-- file: definitions/wasteful.sqlx
-- file: definitions/marts/actions.yaml
actions:
  - incrementalTable:
      filename: rides.sql
      uniqueKey: [id]
      partitionBy: day
-- file: definitions/marts/rides.sql
select id, day from `raw.rides` where day >= current_date() - 3
-- expect: unbounded-merge
-- at: definitions/marts/actions.yaml:4
-- fixed: partitionBy: day\n      updatePartitionFilter: "day >= current_date() - 3"\n

-- case: a-date-from-javascript-is-no-fixed-bound
config { type: "incremental", uniqueKey: ["id"], partitionBy: "day" }
js { const start = new Date(Date.now() - 3 * 864e5).toISOString().slice(0, 10); }
select id, day from raw.rides where day >= '${start}'
-- file: definitions/wasteful.sqlx
-- expect: unbounded-merge
-- fix: unsafe
-- fixed: updatePartitionFilter: "day in unnest(m_days)"

-- case: a-date-from-javascript-is-no-narrow-bound
config { type: "incremental", uniqueKey: ["id"], partitionBy: "day", updatePartitionFilter: `day >= '${new Date().getFullYear()}-01-01'` }
select id, day from raw.rides where day >= current_date() - 3
-- file: definitions/wasteful.sqlx
-- expect: nothing
-- verdict: p.d_dev.m pruned

-- case: a-fixed-date-from-javascript
config { type: "incremental", uniqueKey: ["id"], partitionBy: "day", updatePartitionFilter: `day >= '${new Date(Date.UTC(2026, 0, 9)).toISOString().slice(0, 10)}'` }
select id, day from raw.rides where day >= '2026-01-01'
-- file: definitions/wasteful.sqlx
-- expect: bound-narrower-than-source

-- case: a-script-that-throws
select 1,
${missing.name}
-- expect: unbounded-merge
-- note: not-analyzed
-- says: 'missing' is not defined; pass the output of `dataform compile --json`

-- case: a-package-that-is-missing
select ${require("loads").column}
-- expect: unbounded-merge
-- says: the module "loads" is not in the project

-- case: no-file-system
select ${require("fs").readFileSync("dataform.json")}
-- expect: unbounded-merge
-- says: the module "fs" is not in the project

-- case: no-process-or-network
select 1
-- file: definitions/probe.js
if ([typeof process, typeof fetch, typeof std, typeof os].every((type) => type === "undefined")) throw new Error("alone");
-- expect: unbounded-merge
-- says: Error: alone

-- case: no-way-up
select ${require("../../outside.js")}
-- expect: unbounded-merge
-- says: lies outside the project

-- case: no-hidden-files
select ${require("../.df-credentials.json").key}
-- file: .df-credentials.json
{"key": "1"}
-- expect: unbounded-merge
-- says: is hidden

-- case: endless-recursion
js { const deeper = () => deeper() + 1; }
select ${deeper()}
-- expect: unbounded-merge
-- says: stack overflow

-- case: endless-memory
select 1
-- file: definitions/greedy.js
globalThis.kept = [];
while (true) kept.push(new ArrayBuffer(1e8));
-- expect: unbounded-merge
-- says: MiB of memory

-- case: another-action-with-the-same-text
select 1
-- file: definitions/wasteful.sqlx
-- file: definitions/rides.js
const days = 3;
publish("a", { type: "incremental", uniqueKey: ["id"], partitionBy: "day" }).query(`select id, day from raw.r where day >= current_date() - ${days}`);
publish("b", { type: "incremental", uniqueKey: ["id"], partitionBy: "day" }).query(`select id, day from raw.r where day >= current_date() - 3`);
-- expect: unbounded-merge, unbounded-merge
-- fix: manual

-- case: a-script-that-spoils-the-list-of-actions
select 1
-- file: definitions/spoil.js
Array.prototype.toJSON = () => "";
-- expect: nothing
-- note: not-analyzed

-- case: a-comment-covers-one-call
select 1
-- file: definitions/wasteful.sqlx
config { type: "incremental", uniqueKey: ["id"], partitionBy: "day" /* prunelint: ignore cost */ }
select id, day from raw.rides
-- file: definitions/rides.js
// prunelint: ignore unbounded-merge -- small
publish("a", { type: "incremental", uniqueKey: ["id"], partitionBy: "day" })
  .query("select id, day from raw.rides");
publish("b", { type: "incremental", uniqueKey: ["id"], partitionBy: "day" }).query("select id, day from raw.rides");
-- expect: unbounded-merge
-- at: definitions/rides.js:4
