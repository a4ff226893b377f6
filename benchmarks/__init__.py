"""Each module's `main()` prints ratios from one run. `python -m benchmarks` runs them all."""
