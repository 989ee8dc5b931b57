// The parts of the dashboard's page that many tests use.
import type { Page } from '@playwright/test';

export const openTab = (page: Page, name: string) =>
  page
    .getByRole('navigation')
    .getByRole('link', { name: new RegExp(`^${name}`) })
    .click();
export const phase = (page: Page) => page.getByRole('status', { name: 'Status' });
export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
export const field = (page: Page, name: string) => page.getByLabel(name, { exact: true });
