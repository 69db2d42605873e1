import { useSyncExternalStore } from 'react';

export interface Stored<Value> {
  get: () => Value;
  set: (value: Value) => void;
  subscribe: (listener: () => void) => () => void;
}

/** A value that this browser keeps, and that all of its tabs share. */
export function stored<Value>(name: string, initial: Value): Stored<Value> {
  const key = `shirabe.${name}`;
  const changes = new EventTarget();
  const read = (): Value => {
    const text = localStorage.getItem(key);
    return text === null ? initial : (JSON.parse(text) as Value);
  };
  let value = read();
  const refresh = (): void => {
    value = read();
    changes.dispatchEvent(new Event('change'));
  };
  addEventListener('storage', (event) => {
    if (event.key === key || event.key === null) refresh();
  });
  return {
    get: () => value,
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
