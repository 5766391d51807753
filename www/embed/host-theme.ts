// Every site switches its theme differently, but in all of them a dark theme has light text. So an embed watches
// the text colour that it inherits: a probe with a CSS transition fires an event whenever that changes.

/** Whether the text around the probe is light. Its `::after` has that colour in sRGB, whatever space the site uses. */
export function hostIsDark(probe: Element): boolean {
  const [red = 0, green = 0, blue = 0] =
    getComputedStyle(probe, "::after")
      .color.match(/[\d.]+/g)
      ?.map(Number) ?? [];
  return 0.3 * red + 0.59 * green + 0.11 * blue > 0.5;
}

export function createProbe(onChange: () => void): HTMLElement {
  const probe = document.createElement("span");
  probe.className = "probe";
  probe.addEventListener("transitionend", onChange);
  return probe;
}
