/** Timers follow elapsed time, as real ones do. The date can jump without them, as after sleep. */
export class FakeClock {
  #elapsed = 0;
  #offset = new Date(2026, 0, 5, 9).getTime();
  #timers = new Set();

  get elapsed() {
    return this.#elapsed;
  }

  now = () => this.#offset + this.#elapsed;

  after = (delayMs, run) => {
    const timer = { at: this.#elapsed + Math.max(0, delayMs), run };
    this.#timers.add(timer);
    return () => this.#timers.delete(timer);
  };

  jump(ms) {
    this.#offset += ms;
  }

  /** As when the process dies. */
  dropTimers() {
    this.#timers.clear();
  }

  /** Runs each timer that falls due, and whatever its promises lead to, in order. */
  async advance(ms = 0) {
    const end = this.#elapsed + ms;
    for (;;) {
      await new Promise(setImmediate);
      const [next] = [...this.#timers].filter(({ at }) => at <= end).sort((a, b) => a.at - b.at);
      if (!next) break;
      this.#timers.delete(next);
      this.#elapsed = next.at;
      next.run();
    }
    this.#elapsed = end;
  }
}
