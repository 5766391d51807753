// Turns the page's `cairn` code blocks into playgrounds.
//
// A block is hidden and its playground put beside it. The block is never moved or replaced, because a framework
// may own it and expect to find it where it was.
import { TAG } from "./element.js";
import { textOf } from "./text.js";

/** What a generator marks the language on: the `code`, the `pre`, or a container around them. */
const MARKED = '.language-cairn, .lang-cairn, .highlight-cairn, pre.cairn, pre[data-language="cairn"]';
const UPGRADED = "data-cairn-upgraded";
const FLAGS = ["autorun", "readonly"];
const OPTIONS = [...FLAGS, "start-step", "input", "breakpoints", "panels", "theme"];

/** Each block's playground. */
const upgrades = new Map<HTMLElement, HTMLElement>();

/** Tables of line numbers come before the code. */
function codeOf(block: Element): Element | undefined {
  return block.matches("pre") ? block : [...block.querySelectorAll("pre")].at(-1);
}

function copyOptions(code: Element, block: Element, playground: Element): void {
  const inner = code.querySelector("code") ?? code;
  for (const name of OPTIONS) {
    const attribute = `data-cairn-${name}`;
    const holder = inner.closest(`[${attribute}]`) ?? document.querySelector(`script[${attribute}]`);
    if (holder) playground.setAttribute(name, holder.getAttribute(attribute) ?? "");
  }
  // Classes are all that most Markdown dialects can put on a fence.
  for (const name of FLAGS) {
    if (block.contains(inner.closest(`.${name}`))) playground.setAttribute(name, "");
  }
}

function upgrade(marked: HTMLElement): void {
  const block = marked.closest("pre") ?? marked;
  const code = codeOf(block);
  if (!code || marked.closest(`[${UPGRADED}], ${TAG}, .no-playground, [contenteditable]`)) return;
  if (block.querySelector(".no-playground")) return;
  const playground = document.createElement(TAG);
  copyOptions(code, block, playground);
  playground.textContent = textOf(code);
  block.setAttribute(UPGRADED, "");
  block.style.setProperty("display", "none", "important");
  block.after(playground);
  upgrades.set(block, playground);
}

function release(block: HTMLElement, playground: HTMLElement): void {
  upgrades.delete(block);
  playground.remove();
  block.removeAttribute(UPGRADED);
  block.style.removeProperty("display");
}

function scan(): void {
  // Docusaurus would take a new element for a hydration error.
  if ((document.documentElement.dataset.hasHydrated ?? "true") !== "true") return;
  for (const [block, playground] of upgrades) {
    const code = block.isConnected && (block.matches(MARKED) || block.querySelector(MARKED)) && codeOf(block);
    if (!code) {
      release(block, playground);
      continue;
    }
    const text = textOf(code);
    if (playground.textContent !== text) playground.textContent = text;
    if (playground.isConnected && playground.parentNode !== block.parentNode) block.after(playground);
  }
  document.querySelectorAll<HTMLElement>(MARKED).forEach(upgrade);
}

export function upgradeBlocks(): void {
  const start = (): void => {
    scan();
    new MutationObserver(scan).observe(document, {
      subtree: true,
      childList: true,
      characterData: true,
      attributeFilter: ["data-has-hydrated"],
    });
  };
  // An `async` script can run while a block is only half parsed.
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
}
