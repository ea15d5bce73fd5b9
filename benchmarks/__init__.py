"""What `docs/performance.md` reports. Run `python -m benchmarks` on an idle Linux machine."""
