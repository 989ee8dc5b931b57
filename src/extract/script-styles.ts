/** In a page's snapshot, the attribute of a `<style>` whose rules a script inserted or adopted. */
export const SCRIPT_STYLE = 'data-dowser-sheet';
