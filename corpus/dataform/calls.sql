-- file: workflow_settings.yaml
defaultProject: p
defaultDataset: d

-- case: bigquery-replaces-the-options
select 1
-- file: definitions/trips.js
publish("trips", { type: "incremental", uniqueKey: ["id"], updatePartitionFilter: "day >= current_date() - 3" }).bigquery({ partitionBy: "day" }).query("select id, day from raw.trips where day >= current_date() - 3");
-- expect: unbounded-merge

-- case: options-from-the-context
select 1
-- file: definitions/trips.js
publish("trips", { type: "incremental", uniqueKey: ["id"] }).query((ctx) => ctx.bigquery({ partitionBy: "day", updatePartitionFilter: "day >= current_date() - 3" }) + "select id, day from raw.trips where day >= current_date() - 3");
-- expect: nothing
-- no note: unpartitioned-target

-- case: the-rest-of-the-api
select 1
-- file: definitions/trips.js
jitData("a", require("@dataform/core").version.length + dataform.actions.length);
publish("trips", { type: "incremental" }).query("select id, day from raw.trips where day >= current_date() - 3");
-- expect: overlapping-append

-- case: a-strategy-by-its-number
select 1
-- file: definitions/trips.js
publish("trips", { type: "incremental", partitionBy: "day", incrementalStrategy: 2 }).query("select id, day from raw.trips where day >= current_date() - 3");
-- expect: nothing

-- case: a-query-that-is-made-at-run-time
select 1
-- file: definitions/trips.js
publish("trips", { type: "incremental" }).jitCode(() => "select 1");
-- expect: nothing
-- note: not-analyzed

-- case: operations-in-the-config
config { type: "incremental", partitionBy: "day", preOperations: ["delete p.d.m where day >= current_date() - 3"] }
select id, day from raw.trips where day >= current_date() - 3
-- expect: nothing

-- case: operations-from-a-js-block
config { type: "incremental", partitionBy: "day" }
js { ctx.preOps("delete p.d.m where day >= current_date() - 9"); }
select id, day from raw.trips where day >= current_date() - 3
-- expect: deletes-outside-window
