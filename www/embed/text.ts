/** The text of an element as it is displayed: some generators end lines with `<br>`, or add line numbers. */
export function textOf(element: Element): string {
  let text = "";
  for (const node of element.childNodes) {
    if (node instanceof Text) text += node.data;
    // Prism gives an empty line a line feed as well as its `<br>`.
    else if (node instanceof HTMLBRElement) text += node.previousSibling?.textContent === "\n" ? "" : "\n";
    else if (node instanceof Element && !node.matches(".linenos, .lineno, button")) text += textOf(node);
  }
  return text;
}

/** Removes the blank lines around a text, and the indentation that all of its lines share. */
export function dedent(text: string): string {
  const lines = text.trimEnd().split(/\r\n?|\n/);
  const isBlank = (line: string): boolean => line.trim() === "";
  const margin = lines.reduce((least, line) => (isBlank(line) ? least : Math.min(least, line.search(/\S/))), Infinity);
  return lines
    .slice(lines.findIndex((line) => !isBlank(line)))
    .map((line) => line.slice(margin))
    .join("\n");
}
