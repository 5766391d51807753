/** Prints a Markdown table, whose first column is text and whose others are figures. */
export function printTable(title, header, rows) {
  const widths = header.map((_, column) => Math.max(3, ...[header, ...rows].map((row) => String(row[column]).length)));
  const pad = (cell, column) => String(cell)[column === 0 ? "padEnd" : "padStart"](widths[column]);
  const rule = widths.map((width, column) => (column === 0 ? "-".repeat(width) : `${"-".repeat(width - 1)}:`));
  console.log(`\n${title}\n`);
  for (const row of [header, rule, ...rows]) console.log(`| ${row.map(pad).join(" | ")} |`);
}

/** In milliseconds. `prepare` is not timed. */
export function leastTime(rounds, action, prepare = () => {}) {
  let least = Infinity;
  for (let round = 0; round < rounds; round++) {
    prepare();
    const start = performance.now();
    action();
    least = Math.min(least, performance.now() - start);
  }
  return least;
}
