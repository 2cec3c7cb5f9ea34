"""Speed against plain baselines. Run with `make bench`."""
