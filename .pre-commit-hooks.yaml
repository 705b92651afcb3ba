- id: prunelint
  name: prunelint
  description: Finds BigQuery DML that reads whole tables, duplicates rows or loses them. Builds prunelint on its first run.
  entry: dev hook check
  language: script
  files: &checked \.(sql|sql\.j2|sql\.jinja2?|sql\.(tf)?tpl|sqlx|bqsql|bq|yml|yaml|js|py|tf|tfvars|tfvars\.json)$|(^|/)dataform\.json$
  require_serial: true

- id: prunelint-fix
  name: prunelint --fix
  description: The same, and applies the fixes that cannot change a table's rows.
  entry: dev hook check --fix
  language: script
  files: *checked
  require_serial: true

- id: prunelint-system
  name: prunelint
  description: Checks with the prunelint that is on PATH.
  entry: prunelint check
  language: system
  files: *checked
  require_serial: true
