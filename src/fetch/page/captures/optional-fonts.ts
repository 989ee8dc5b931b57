/**
 * A font with `font-display: optional` is used only if it arrives before the first paint, so two loads of one page may
 * differ. This has every such font used whenever it arrives.
 */
export function useOptionalFonts(): void {
  const optionalFonts = (): FontFace[] => [...document.fonts].filter(({ display }) => display === 'optional');
  if (!optionalFonts().length) return;
  // A font that came late stays unused. Chromium makes all fonts anew, with no request, when one's sheet is taken away.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('@font-face { font-family: dowser; src: local(dowser) }');
  document.adoptedStyleSheets.push(sheet);
  // Reading the fonts applies the sheet.
  optionalFonts();
  document.adoptedStyleSheets.pop();
  for (const font of optionalFonts()) font.display = 'swap';
}
