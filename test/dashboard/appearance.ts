// Measures taken inside the dashboard's page.

/** The texts whose contrast with what lies behind them is under 4.5:1, by WCAG's formula. It exempts disabled controls. */
export function hardToRead() {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  const luminanceAfter = (colour: string, opacity = 1) => {
    Object.assign(canvas, { fillStyle: colour, globalAlpha: opacity }).fillRect(0, 0, 1, 1);
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data]
      .map((byte) => byte / 255)
      .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const outermostFirst = (element) => (element ? [...outermostFirst(element.parentElement), element] : []);
  const hasText = (element) =>
    element.matches('input:not([type=checkbox]), textarea, select') ||
    [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  return [...document.body.querySelectorAll('*')]
    .filter((element) => hasText(element) && element.checkVisibility() && !element.closest('[aria-disabled=true]'))
    .flatMap((element) => {
      const layers = outermostFirst(element).map((each) => getComputedStyle(each));
      const background = layers.map(({ backgroundColor }) => luminanceAfter(backgroundColor)).at(-1);
      const style = getComputedStyle(element, element.matches(':placeholder-shown') ? '::placeholder' : null);
      const opacity = [...layers, style].reduce((product, each) => product * Number(each.opacity), 1);
      const text = luminanceAfter(element instanceof SVGElement ? style.fill : style.color, opacity);
      const ratio = (Math.max(text, background) + 0.05) / (Math.min(text, background) + 0.05);
      return ratio < 4.5 ? `${ratio.toFixed(2)} ${element.outerHTML.slice(0, 100)}` : [];
    });
}

/** What lies beyond the sides of the screen or of its table cell, or makes something scroll sideways. */
export function outOfReach() {
  const isOutside = (element: Element) => {
    const { left, right } = element.getBoundingClientRect();
    const room = (element.closest('td') ?? document.body).getBoundingClientRect();
    return element.checkVisibility() && (left < room.left - 1 || right > Math.min(room.right, innerWidth) + 1);
  };
  const scrolls = (element: Element) => element.scrollWidth > element.clientWidth + 1;
  return [
    ...[...document.querySelectorAll('a, button, input, select, textarea')].filter(isOutside),
    ...[...document.querySelectorAll('html, .scrolls, .tabs, .card, .buttons')].filter(scrolls),
  ].map((element) => element.outerHTML.slice(0, 100));
}
