import { accountOf } from '../config/credentials.js';
import { type Device, deviceOf } from '../config/devices.js';
import type { Options } from '../config/options.js';
import { type Secret, secretsOfAccount } from './snapshots/secret-values.js';

/** What is captured of a page besides its HTML, and on what screen. Plain JSON. */
export interface SnapshotSettings
  extends Pick<Options, 'screenshot' | 'mhtml' | 'archive' | 'trace' | 'pdf' | 'audit' | 'mask' | 'colorScheme'> {
  readonly device?: Pick<Device, 'deviceScaleFactor' | 'isMobile' | 'hasTouch'>;
  /** The page's resources are kept, so that it can be shown again without its site. */
  readonly isForReplay: boolean;
  /** Each page must be a full browser load, with its images and fonts. */
  readonly needsFullLoads: boolean;
  /** The names, in lower case, of the headers that no capture may hold. */
  readonly secretHeaders: readonly string[];
  /** The password of `--sign-in`, if a trace or an archive must be cleared of it. */
  readonly signInSecrets: readonly Secret[];
}

const CREDENTIAL_HEADERS = ['cookie', 'set-cookie', 'authorization', 'proxy-authorization'];

export function snapshotSettingsOf(options: Options): SnapshotSettings {
  const { onPage, screenshot, mhtml, archive, trace, pdf, audit, mask, colorScheme } = options;
  const headers = [options.headers ?? {}, ...Object.values(options.headersFor ?? {})].flatMap(Object.keys);
  const device = deviceOf(options.device);
  const account = trace || archive ? accountOf(options) : undefined;
  return {
    ...{ mhtml, archive, trace, pdf, audit, mask, colorScheme },
    screenshot: screenshot || (audit && 'viewport'),
    device: device && {
      deviceScaleFactor: device.deviceScaleFactor,
      isMobile: device.isMobile,
      hasTouch: device.hasTouch,
    },
    isForReplay: archive || mhtml,
    needsFullLoads: Boolean(options.beforeLoad || onPage || screenshot || mhtml || archive || trace || pdf || audit),
    secretHeaders: [...CREDENTIAL_HEADERS, ...headers.map((name) => name.toLowerCase())],
    signInSecrets: account ? secretsOfAccount(`${account.user}:${account.password}`) : [],
  };
}
