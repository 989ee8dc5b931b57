/** The devices that a browser can act as, by Playwright's names for them. */
import { createRequire } from 'node:module';
import type { devices } from 'playwright';

export type Device = (typeof devices)[string];

/** Playwright is slow to load, and is loaded only when a device is named. */
const all = (): typeof devices => createRequire(import.meta.url)('playwright').devices;

const squeezed = (name: string): string => name.toLowerCase().replace(/[\s_-]+/g, '');

/** The name as Playwright spells it, whatever the case and the spaces. */
export const deviceName = (typed: unknown): string | undefined =>
  typeof typed === 'string' ? Object.keys(all()).find((name) => squeezed(name) === squeezed(typed)) : undefined;

export const deviceOf = (name: string | undefined): Device | undefined => (name ? all()[name] : undefined);
