"""The benchmark. Start it with scripts/bench."""
