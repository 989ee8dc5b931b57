/** The page's side of the JSON API. */
import { useCallback, useEffect, useState } from 'react';
import useSWR, { mutate, type SWRConfiguration, type SWRResponse } from 'swr';
import { tokenHeader } from './token.js';

export class ApiError extends Error {
  /** `status` is 0 if no answer came. `fields` says what is wrong with each input at fault. */
  constructor(
    message: string,
    readonly status: number,
    readonly fields: Readonly<Record<string, string>> = {},
  ) {
    super(message);
  }
}

export type Query = Readonly<Record<string, string | number | boolean | undefined>>;
export type Answer<T> = SWRResponse<T, ApiError>;

/** Leaves out what is empty. */
export function withQuery(path: string, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) => ((value ?? '') === '' ? [] : [[name, String(value)]]));
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

/** The path of one of a crawl's views. With `/api` before it, that of its data. */
export const crawlPath = (id: string, view = '', query?: Query): string =>
  withQuery(`/crawls/${encodeURIComponent(id)}${view && `/${view}`}`, query);

export const filePath = (id: string, file: string): string =>
  `/api${crawlPath(id, `files/${file.split('/').map(encodeURIComponent).join('/')}`)}`;

export async function request<T>(path: string, init?: RequestInit): Promise<T> {
  const response = await fetch(`/api${path}`, { ...init, headers: { ...init?.headers, ...tokenHeader() } }).catch(
    () => {
      throw new ApiError('the dashboard does not answer. Is "dowser ui" still running?', 0);
    },
  );
  const body = await response.json().catch(() => ({ error: `the answer was HTTP ${response.status}, and no JSON` }));
  if (response.ok) return body;
  throw new ApiError(body.error, response.status, body.fields);
}

export const post = <T>(path: string, body: object = {}): Promise<T> =>
  request(path, { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) });

const RETRY_MS = 1000;

export const useApi = <T>(path: string | undefined, settings?: SWRConfiguration<T>): Answer<T> =>
  useSWR<T, ApiError>(path, request, {
    dedupingInterval: 300,
    onErrorRetry: ({ status }, _key, _settings, retry) => {
      if (status === 0 || status >= 500) setTimeout(retry, RETRY_MS);
    },
    ...settings,
  });

export interface Action {
  readonly isBusy: boolean;
  readonly error?: ApiError;
  /** Does the work, then reloads whatever is on show. */
  run(work: () => Promise<unknown>): void;
  clearError(): void;
}

export function useAction(): Action {
  const [state, setState] = useState<Pick<Action, 'isBusy' | 'error'>>({ isBusy: false });
  const clearError = useCallback(() => setState(({ isBusy }) => ({ isBusy })), []);
  const isUnanswered = state.error?.status === 0;
  // That the dashboard does not answer is true only until it does.
  useEffect(() => {
    if (!isUnanswered) return;
    const timer = setInterval(() => fetch('/api/options', { method: 'HEAD' }).then(clearError, () => {}), RETRY_MS);
    return () => clearInterval(timer);
  }, [isUnanswered, clearError]);
  async function run(work: () => Promise<unknown>): Promise<void> {
    if (state.isBusy) return;
    setState({ isBusy: true });
    try {
      await work();
      await mutate(() => true);
      setState({ isBusy: false });
    } catch (error) {
      setState({ isBusy: false, error: error as ApiError });
    }
  }
  return { ...state, run, clearError };
}
