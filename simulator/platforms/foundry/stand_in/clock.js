// The timers of a world that has no browser.

/** Time stands still, but for `elapse`, and for a command that has nothing else to wait for. */
const CLOCK = {
  now: 0,
  timers: new Set(),
  set(call, delay) {
    const timer = { call, due: this.now + delay };
    this.timers.add(timer);
    return timer;
  },
  clear(timer) {
    this.timers.delete(timer);
  },
  /** False if no timer is due by then. */
  runNext(until = Infinity) {
    const [next] = [...this.timers].sort((a, b) => a.due - b.due);
    if (!next || next.due > until) return false;
    this.clear(next);
    this.now = next.due;
    next.call();
    return true;
  },
};
