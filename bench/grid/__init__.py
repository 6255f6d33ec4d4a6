"""The parts of the benchmark matrix."""
