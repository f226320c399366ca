"""Plants faults in exports, and counts those that `hybor verify` catches."""
