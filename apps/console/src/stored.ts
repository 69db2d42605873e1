import { useSyncExternalStore } from 'react';

export interface Stored<Value> {
  get: () => Value;
  /** Like `get`, with what another tab has written and not yet announced. */
  read: () => Value;
  set: (value: Value) => void;
  subscribe: (listener: () => void) => () => void;
}

/** A value that this browser keeps, and that all of its tabs share. */
export function stored<Value>(name: string, initial: Value): Stored<Value> {
  const key = `shirabe.${name}`;
  const changes = new EventTarget();
  let text: string | null = null;
  let value = initial;
  const refresh = (): Value => {
    const latest = localStorage.getItem(key);
    if (latest === text) return value;
    text = latest;
    value = text === null ? initial : (JSON.parse(text) as Value);
    changes.dispatchEvent(new Event('change'));
    return value;
  };
  refresh();
  addEventListener('storage', (event) => {
    if (event.key === key || event.key === null) refresh();
  });
  return {
    get: () => value,
    read: refresh,
    set(next) {
      if (next === initial) localStorage.removeItem(key);
      else localStorage.setItem(key, JSON.stringify(next));
      refresh();
    },
    subscribe(listener) {
      changes.addEventListener('change', listener);
      return () => changes.removeEventListener('change', listener);
    },
  };
}

export function useStored<Value>({ subscribe, get }: Stored<Value>): Value {
  return useSyncExternalStore(subscribe, get);
}
