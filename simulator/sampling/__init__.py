"""Many fights on the compiled rules, in V8."""
