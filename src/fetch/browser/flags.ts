/** Chromium's command line. */

/** Chromium reads only the last `--disable-features`, so this list must also cover what Playwright turns off. */
const FEATURES_OFF = [
  // They call out, or change addresses.
  'HttpsUpgrades',
  'HttpsFirstBalancedModeAutoEnable',
  'MediaRouter',
  'OptimizationHints',
  'NetworkTimeServiceQuerying',
  'PreconnectToSearch',
  'Translate',
  'LensOverlay',
  'AimEnabled',
  'msForceBrowserSignIn',
  'msEdgeUpdateLaunchServicesPreferredVersion',
  // Playwright relies on their absence.
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'DestroyProfileOnBrowserClose',
  'SuppressFullscreenFromUnfocusedView',
  'TcpPortRandomizationWin',
  'ThirdPartyStoragePartitioning',
  // They make a tab's next page cost a new frame or process.
  'RenderDocument',
  'BackForwardCache',
  'PaintHolding',
  'ProactivelySwapBrowsingInstance',
  // With a page's frames in its own process, one session sees all their requests.
  'IsolateOrigins',
  'site-per-process',
  'IsolateSandboxedIframes',
  // A page that is handed to a tab came from no address, and would count as public. The address guard does this job.
  'LocalNetworkAccessChecks',
  'BlockInsecurePrivateNetworkRequests',
  // It fetches pages that the frontier has not scheduled.
  'Prerender2',
];

/** Animated GIF, PNG, WebP and SVG images stay at their first frame. */
const STILL_IMAGES = ',imageAnimationPolicy=2';
/** A headless browser has no mouse, and would be drawn as a touch screen is. A device's touch outranks this. */
const MOUSE = ',primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4';

export function flagsFor({ withImages, isStill }: { withImages: boolean; isStill?: boolean }): string[] {
  return [
    `--disable-features=${FEATURES_OFF.join()}`,
    '--disable-site-isolation-trials',
    '--disable-gpu',
    '--in-process-gpu',
    '--disable-smooth-scrolling',
    '--block-new-web-contents',
    '--autoplay-policy=user-gesture-required',
    '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
    `--blink-settings=defaultTextEncodingName=utf-8,dnsPrefetchingEnabled=false,imagesEnabled=${withImages}${withImages ? MOUSE : ''}${isStill ? STILL_IMAGES : ''}`,
    ...(withImages ? [] : ['--disable-remote-fonts']),
  ];
}
