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
      - run: simenv run --out runs/ci
      - run: pytest tests
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: simenv-run
          path: runs/ci
