name: prunelint
description: Finds BigQuery DML that reads whole tables, duplicates rows or loses them.
inputs:
  paths:
    description: The files and folders to check, one to a line.
    default: .
  args:
    description: More arguments for `prunelint check`, one to a line.
    default: ""
  base:
    description: Fail only on what is new or worse than at the merge base with this revision. It needs `fetch-depth` 0.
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
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/prunelint
        key: prunelint-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: mamba-org/setup-micromamba@v3
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/dev" install "$RUNNER_TEMP/prunelint"'
    # It is saved at once, since a job that fails on a finding would save nothing at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/prunelint
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - shell: bash
      env:
        PRUNELINT_PATHS: ${{ inputs.paths }}
        PRUNELINT_ARGS: ${{ inputs.args }}
        PRUNELINT_BASE: ${{ inputs.base }}
        PRUNELINT_FORMAT: ${{ inputs.format }}
      run: |
        arguments=()
        [ -z "${PRUNELINT_BASE:-}" ] || arguments+=("--base=$PRUNELINT_BASE...")
        while IFS= read -r line; do
          [ -z "$line" ] || arguments+=("$line")
        done <<< "$PRUNELINT_ARGS"$'\n--\n'"$PRUNELINT_PATHS"
        check=("$RUNNER_TEMP/prunelint/bin/prunelint" check)
        if [ -n "${PRUNELINT_BASE:-}" ]; then
          "${check[@]}" --format markdown "${arguments[@]}" | tee "$RUNNER_TEMP/prunelint.md" >> "$GITHUB_STEP_SUMMARY" || true
        fi
        "${check[@]}" --format "$PRUNELINT_FORMAT" "${arguments[@]}"
