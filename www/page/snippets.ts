const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

function escapeHtml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => ESCAPES[character]);
}

export interface Shared {
  /** The playground's address, with no query or fragment. */
  base: string;
  fragment: string;
  source: string;
  /** Whether there is more to it than the source: input, breakpoints or a step. */
  stateful: boolean;
}

export interface Snippet {
  name: string;
  about: string;
  write: (shared: Shared) => string;
}

export const snippets: Snippet[] = [
  {
    name: "Link",
    about:
      "Opens this program at this step, with its input and breakpoints. All of it is in the link; nothing is uploaded.",
    write: ({ base, fragment }) => `${base}#${fragment}`,
  },
  {
    name: "Markdown",
    about: "A code block and a link. On a site that loads embed.js, the block becomes a live example.",
    write({ base, fragment, source }: Shared): string {
      const longest = (source.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
      const fence = "`".repeat(longest + 1);
      return `${fence}cairn\n${source.replace(/\n$/, "")}\n${fence}\n\n[Open in the Cairn playground](<${base}#${fragment}>)\n`;
    },
  },
  {
    name: "Element",
    about: "A live example for any HTML page. One script tag serves all the examples on a page.",
    write({ base, fragment, source, stateful }: Shared): string {
      const script = `<script type="module" src="${escapeHtml(new URL("embed.js", base).href)}"></script>`;
      // Markdown would end the HTML at a blank line, so there are none.
      const text = `\n${escapeHtml(source.replace(/\n$/, ""))}\n`.replace(/\n(?=[ \t]*\n)/g, "&#10;");
      return `${script}\n<cairn-playground${stateful ? ` link="${fragment}"` : ""}>\n<pre>${text}</pre>\n</cairn-playground>\n`;
    },
  },
  {
    name: "Iframe",
    about: "For sites that allow no scripts of your own.",
    write: ({ base, fragment }) =>
      `<iframe src="${escapeHtml(`${base}?embed#${fragment}`)}" title="A Cairn program" width="100%" height="480" loading="lazy" allow="clipboard-write" style="box-sizing: border-box; border: 1px solid #8886; border-radius: 10px"></iframe>\n`,
  },
];

/** Where this page is. */
export function playgroundAddress(): string {
  return location.origin + location.pathname;
}
