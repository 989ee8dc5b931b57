/** Teaches the predictor what a visit was worth, and says which waiting URLs that is news for. */
import type { UrlRow } from '../store/urls.js';
import { type LinkFeatures, parseLinkFeatures } from './link-features.js';
import type { Predictor } from './predictor.js';

export interface Reward {
  /** The visited URL's, as they were before. */
  readonly features: LinkFeatures;
  /** The link features to store with their new reward, by URL id. */
  readonly rewarded: readonly (readonly [id: number, features: LinkFeatures])[];
  /** The prediction was so far off that the scores of similar URLs are out of date. */
  readonly isSurprise: boolean;
  /** The page that led here, if it has proved to be worth more than was thought. */
  readonly hubUrl?: string;
}

/** A visit that is nearer than this to its prediction changes little for the URLs like it. */
const SURPRISE = 0.05;
/** What a page is worth for leading to another, as a share of what that one is. */
const HUB_SHARE = 0.5;

/** `worth` runs from 0 to 1. */
export function rewardVisit(
  predictor: Predictor,
  visited: Pick<UrlRow, 'id' | 'url'> & { readonly features: LinkFeatures },
  parent: Pick<UrlRow, 'id' | 'url' | 'linkFeatures'> | undefined,
  worth: number,
): Reward {
  const { id, url, features } = visited;
  const isSurprise = predictor.learn(url, features, worth) > SURPRISE;
  const own = [id, { ...features, reward: worth }] as const;
  const hub = parseLinkFeatures(parent?.linkFeatures ?? null);
  const hubWorth = HUB_SHARE * worth;
  if (!parent || hub?.reward === undefined || hubWorth <= hub.reward + SURPRISE)
    return { features, rewarded: [own], isSurprise };
  predictor.learn(parent.url, hub, hubWorth);
  return { features, rewarded: [own, [parent.id, { ...hub, reward: hubWorth }]], isSurprise, hubUrl: parent.url };
}
