/** Takes a rule's steps in a tab. */

import { setTimeout as sleep } from 'node:timers/promises';
import type { Dialog, Frame, Locator, Page } from 'playwright';
import { EACH, type Rule, type Step } from '../../config/rules.js';
import { causeOf } from '../../errors.js';
import type { Reason, SkipReason } from '../../model.js';
import { DeadlineError, within } from '../deadline.js';
import { LostTabError } from '../tab/tab.js';
import type { GuidedTab } from './guided-tab.js';

export class StepError extends Error {
  constructor(
    readonly reason: Reason,
    message: string,
    /** It would fail in the same way for every value of `each`. */
    readonly isForAll = false,
  ) {
    super(message);
  }
}

const POLL_MS = 50;
const NO_MATCH = 'nothing matches it';

const selectorOf = ({ fill, select, click, check, waitFor }: Step): string | undefined =>
  (fill ?? select)?.selector ?? click ?? check ?? waitFor;

const withValue = (step: Step, value: string): Step =>
  JSON.parse(JSON.stringify(step), (_key, each) => (typeof each === 'string' ? each.split(EACH).join(value) : each));

/** A crawl opens no second window, so a form or a link that asks for one gets this one. */
function stayInWindow(element: Element): void {
  const { form } = element as HTMLInputElement;
  const namesFrame = (name: string): boolean =>
    /^_(self|top|parent)$/.test(name) ||
    [...document.querySelectorAll('iframe, frame')].some((each) => each.getAttribute('name') === name);
  for (const each of [element.closest('a'), form])
    if (each?.target === '_blank' || (each?.target && window === top && !namesFrame(each.target)))
      each.target = '_self';
}

/** A page often has a hidden twin of a control, for phones. */
const shownIn = (frame: Frame, selector: string): Locator => frame.locator(`css=${selector}`).filter({ visible: true });

/** The first of the page and its frames in which a locator finds something. */
async function firstMatch(page: Page, locate: (frame: Frame) => Locator): Promise<Locator | undefined> {
  for (const frame of page.frames())
    if (
      await locate(frame)
        .count()
        .catch(() => 0)
    )
      return locate(frame);
  return undefined;
}

async function shown(page: Page, selector: string, timeout: number): Promise<Locator> {
  for (const deadline = Date.now() + timeout; Date.now() < deadline && !page.isClosed(); await sleep(POLL_MS)) {
    const found = await firstMatch(page, (frame) => shownIn(frame, selector));
    if (found) return found.first();
  }
  throw new DOMException('no match is shown', 'TimeoutError');
}

async function take(page: Page, step: Step, timeout: number): Promise<unknown> {
  const selector = selectorOf(step);
  if (!selector) {
    const focused = await firstMatch(page, (frame) => frame.locator(':focus:not(iframe, frame)'));
    const target = focused?.last() ?? page.locator('body');
    await target.evaluate(stayInWindow);
    return target.press(step.press ?? '', { timeout });
  }
  const target = await shown(page, selector, timeout);
  if (step.fill) return target.fill(step.fill.value, { timeout });
  if (step.select) return target.selectOption(step.select.value, { timeout });
  if (step.check) return target.check({ timeout });
  if (step.waitFor) return target.waitFor({ timeout });
  await target.evaluate(stayInWindow, undefined, { timeout });
  return target.click({ timeout });
}

async function whyNot(page: Page, step: Step, error: unknown): Promise<string> {
  const selector = selectorOf(step);
  if (!selector || !(error instanceof Error) || error.name !== 'TimeoutError') return causeOf(error);
  if (!(await firstMatch(page, (frame) => frame.locator(`css=${selector}`)))) return NO_MATCH;
  if (!(await firstMatch(page, (frame) => shownIn(frame, selector)))) return 'what it matches is hidden';
  if (step.select) return `it is disabled, or has no option "${step.select.value}"`;
  return 'it is disabled or covered, or the page that it leads to did not come in time';
}

/** Gives why it failed, or else what it was still waiting for, if anything. */
async function attempt(guided: GuidedTab, step: Step): Promise<{ fault?: SkipReason; awaited?: string }> {
  const { tab } = guided;
  const accept = (dialog: Dialog): void => void dialog.accept().catch(() => {});
  tab.page.on('dialog', accept);
  try {
    tab.traffic.noteProgress();
    await take(tab.page, step, guided.timeout);
    const awaited = await guided.ready();
    return { awaited: (await guided.followWindow()) ? await guided.ready() : awaited, fault: guided.fault };
  } catch (error) {
    const cause = await tab.causeOf(error);
    if (cause instanceof LostTabError || cause instanceof DeadlineError) throw cause;
    return {
      fault: guided.fault ?? {
        reason: 'timeout',
        message: await within(guided.timeout, whyNot(tab.page, step, error)),
      },
    };
  } finally {
    tab.page.off('dialog', accept);
  }
}

/** Throws a StepError that names the rule and the step. Gives what the last step was still waiting for, if anything. */
export async function takeSteps(guided: GuidedTab, rule: Rule, value?: string): Promise<string | undefined> {
  let stillAwaited: string | undefined;
  for (const [index, written] of rule.steps.entries()) {
    const step = value === undefined ? written : withValue(written, value);
    const { fault, awaited } = await attempt(guided, step);
    stillAwaited = awaited;
    if (!fault) continue;
    const action = `${Object.entries(step).find(([, given]) => given)?.[0]} ${selectorOf(step) ?? step.press}`;
    const usesValue = JSON.stringify([rule.steps.slice(0, index), selectorOf(written)]).includes(EACH);
    const isForAll = fault.message === NO_MATCH && !usesValue;
    const run = value === undefined || isForAll ? '' : ` for "${value}"`;
    const message = `step ${index + 1} (${action}) of the rule ${rule.match} failed${run}: ${fault.message}`;
    throw new StepError(fault.reason, message, isForAll);
  }
  return stillAwaited;
}
