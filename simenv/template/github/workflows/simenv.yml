name: simenv
on: [push, pull_request]
jobs:
  agent:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install -r requirements-simenv.txt
      - run: simenv check
      # The baseline is the last run that passed on the default branch. Until there is one, the floor alone decides.
      - uses: actions/cache/restore@v4
        with:
          path: runs/baseline
          key: simenv-${{ github.run_id }}
          restore-keys: simenv-
      - run: simenv run --out runs/ci --min-pass 0.9 $(test -d runs/baseline && echo --baseline runs/baseline)
      - run: cat runs/ci/comparison.md >> "$GITHUB_STEP_SUMMARY"
        if: always() && hashFiles('runs/ci/comparison.md') != ''
      - run: pytest tests
      - run: rm -rf runs/baseline && cp -r runs/ci runs/baseline
      - uses: actions/cache/save@v4
        if: github.ref_name == github.event.repository.default_branch
        with:
          path: runs/baseline
          key: simenv-${{ github.run_id }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: simenv-run
          path: runs/ci
