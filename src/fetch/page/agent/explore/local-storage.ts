/**
 * Takes back what a page assigns to `localStorage` while it is explored. The probe blocks the methods that write, but
 * `localStorage.lang = 'fr'` calls none.
 */
let before: Map<string, string> | undefined;

/** Another tab's change stays. */
function noteOthers({ isTrusted, storageArea, key, newValue }: StorageEvent): void {
  if (!isTrusted || storageArea !== localStorage) return;
  if (key === null) before?.clear();
  else if (newValue === null) before?.delete(key);
  else before?.set(key, newValue);
}

export function watchStorage(isWanted: boolean): void {
  addEventListener('storage', noteOthers);
  try {
    before = isWanted ? new Map(Object.entries(localStorage)) : undefined;
  } catch {
    // A sandboxed frame has no storage.
  }
}

export function restoreStorage(): void {
  if (!before) return;
  for (const key of Object.keys(localStorage)) if (!before.has(key)) localStorage.removeItem(key);
  for (const [key, value] of before) if (localStorage.getItem(key) !== value) localStorage.setItem(key, value);
}
