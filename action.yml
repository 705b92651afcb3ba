name: prunelint
description: Finds BigQuery DML that reads whole tables, duplicates rows or loses them.
inputs:
  paths:
    description: The files and folders to check, one to a line.
    default: .
  args:
    description: More arguments for `prunelint check`, one to a line.
    default: ""
  format:
    description: The output format.
    default: github
runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: echo "hash=$(cd "$GITHUB_ACTION_PATH" && find CMakeLists.txt environment.yml grammar rules src -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)" >> "$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/prunelint
        key: prunelint-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: mamba-org/setup-micromamba@v2
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/dev" install "$RUNNER_TEMP/prunelint"'
    - shell: bash
      env:
        PRUNELINT_PATHS: ${{ inputs.paths }}
        PRUNELINT_ARGS: ${{ inputs.args }}
        PRUNELINT_FORMAT: ${{ inputs.format }}
      run: |
        arguments=(--format "$PRUNELINT_FORMAT")
        while IFS= read -r line; do
          [ -z "$line" ] || arguments+=("$line")
        done <<< "$PRUNELINT_ARGS"$'\n--\n'"$PRUNELINT_PATHS"
        "$RUNNER_TEMP/prunelint/bin/prunelint" check "${arguments[@]}"
