/** What has been typed into a form, kept for as long as its tab is open, so that a reload loses none of it. */
import { useState } from 'react';
import type { RemoteOption } from '../../../workspace/remote-options.js';
import type { Values } from './values.js';

export interface Draft {
  readonly values: Values;
  set(key: string, value: string): void;
  /** Call once the form has been accepted. */
  discard(): void;
}

/** A browser writes its session storage to disk, so credentials are left out of it. */
export function useDraft(name: string, options: readonly RemoteOption[], initial: Values): Draft {
  const storageKey = `draft ${name}`;
  const [values, setValues] = useState<Values>(
    () => JSON.parse(sessionStorage.getItem(storageKey) ?? 'null') ?? initial,
  );
  const discard = (): void => sessionStorage.removeItem(storageKey);
  function set(key: string, value: string): void {
    const next = { ...values, [key]: value };
    setValues(next);
    const secrets = options.filter(({ secret }) => secret).map((option) => [option.key, undefined]);
    try {
      sessionStorage.setItem(storageKey, JSON.stringify({ ...next, ...Object.fromEntries(secrets) }));
    } catch {
      // A very long list of seeds exceeds the quota. An older draft would then mislead.
      discard();
    }
  }
  return { values, set, discard };
}
