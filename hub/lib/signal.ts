import type { Cancel } from './clock.ts';

/** One typed event. Listeners run at once, in the order that they subscribed. */
export class Signal<Value = void> {
  readonly #listeners = new Set<(value: Value) => void>();

  subscribe(listener: (value: Value) => void): Cancel {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  once(listener: (value: Value) => void): Cancel {
    const cancel = this.subscribe((value) => {
      cancel();
      listener(value);
    });
    return cancel;
  }

  emit(value: Value): void {
    for (const listener of this.#listeners) listener(value);
  }
}
