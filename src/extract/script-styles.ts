/** Attributes that tell of the styles that scripts made. The code in the page uses them too, so this file imports nothing. */

/** In a page's snapshot, on a `<style>` whose rules a script inserted or adopted. It holds their base URL, or nothing. */
export const SCRIPT_STYLE = 'data-dowser-sheet';
/** In the open page, on a `<link>` whose rules a script has changed. */
export const CHANGED_SHEET = 'data-dowser-changed';
/** In the open page, on `<html>`: a `@font-face` rule for each font that a script has made. */
export const SCRIPT_FONTS = 'data-dowser-fonts';
