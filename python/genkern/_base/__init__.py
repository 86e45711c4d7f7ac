"""What every kernel and divergence is built from."""
