/*! Includes @duckduckgo/autoconsent, under the Mozilla Public License 2.0. Its source is in the npm package of that name. */
/** Runs in the agent's world of a page that shows a consent banner, and rejects it by the rules of known vendors. */
import library from '@duckduckgo/autoconsent';

// Its types describe the CommonJS build, but the ES module is bundled.
const AutoConsent = library as unknown as typeof library.default;

type Made = ConstructorParameters<typeof AutoConsent>;

/** True if a rule knew the banner and turned it down. `rules` is the library's list, cut down to this site. */
async function rejectConsent(rules: Made[2]): Promise<boolean> {
  const answer = async (message: Parameters<Made[0]>[0]): Promise<void> => {
    // Rules may ask to run code in the page's own world, which is not granted.
    if (message.type === 'eval')
      await consent.receiveMessageCallback({ type: 'evalResp', id: message.id, result: false });
  };
  // Left disabled, it does not start its own slow watch for banners.
  const consent = new AutoConsent(answer, { enabled: false, enablePrehide: false, heuristicMode: 'off' } as Made[1]);
  if (rules) consent.parseDeclarativeRules(rules);
  for (const vendor of await consent.findCmp(0)) {
    if (await vendor.detectPopup().catch(() => false)) return vendor.optOut();
  }
  return false;
}

Object.assign(globalThis, { rejectConsent });
