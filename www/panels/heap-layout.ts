import { graphlib, layout } from "@dagrejs/dagre";
import type { HeapGraph } from "../../js/index.js";
import { number } from "../components/format.js";
import { typeLabel } from "../components/value.js";

const ROW = 20;
const CHARACTER = 7.25;
const PADDING = 8;
const MARGIN = 22;
const LONGEST = 26;

export interface Box {
  /** "root", or the container's type. */
  kind: string;
  x: number;
  y: number;
  width: number;
  height: number;
  /** The first is the heading. */
  rows: { text: string; x: number; y: number }[];
}

export interface Diagram {
  width: number;
  height: number;
  boxes: Box[];
  arrows: { path: string; x: number; y: number }[];
}

function shorten(text: string): string {
  const characters = [...text];
  return characters.length > LONGEST ? `${characters.slice(0, LONGEST - 1).join("")}…` : text;
}

/** Places variables on the left and what they lead to on the right, with an arrow from each slot that refers. */
export function layOut({ roots, nodes }: HeapGraph): Diagram {
  const items = [
    ...nodes.map((node) => {
      const rows = node.slots.map(({ name, text, node }) => ({
        text: `${name ? `${name}: ` : ""}${node === undefined ? text : ""}`,
        target: node,
      }));
      const hidden = node.length - rows.length;
      const more = hidden > 0 ? [{ text: `… ${number(hidden)} more`, target: undefined }] : [];
      return { kind: node.type, rows: [{ text: typeLabel(node), target: undefined }, ...rows, ...more] };
    }),
    ...roots.map(({ name, node }) => ({ kind: "root", rows: [{ text: name, target: node }] })),
  ];

  const graph = new graphlib.Graph();
  graph.setGraph({ rankdir: "LR", nodesep: 18, ranksep: 38, marginx: MARGIN, marginy: MARGIN });
  items.forEach(({ rows }, i) => {
    const characters = Math.max(...rows.map(({ text }) => [...shorten(text)].length));
    graph.setNode(String(i), { width: characters * CHARACTER + 2 * PADDING + 4, height: rows.length * ROW + 4 });
    for (const { target } of rows)
      if (target !== undefined && target !== i) graph.setEdge(String(i), String(target), {});
  });
  // Its search for fewer crossings knows nothing of slots, and would undo their order.
  layout(graph, { disableOptimalOrderHeuristic: true });

  const boxes = items.map(({ kind, rows }, i): Box => {
    const { x: middle, y: centre, width, height } = graph.node(String(i));
    const [x, y] = [middle - width / 2, centre - height / 2];
    const placed = rows.map(({ text }, row) => ({ text: shorten(text), x: x + PADDING, y: y + 2 + (row + 0.5) * ROW }));
    return { kind, x, y, width, height, rows: placed };
  });
  const arrows = items.flatMap(({ rows }, i) =>
    rows.flatMap(({ target }, row) => (target === undefined ? [] : [arrow(boxes[i], row, boxes[target])])),
  );
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, boxes, arrows };
}

function arrow(from: Box, row: number, to: Box): Diagram["arrows"][number] {
  const edge = from.x + from.width;
  const x = from.kind === "root" ? edge : edge - PADDING;
  const { y } = from.rows[row];
  if (to.x > edge) {
    const middle = (edge + to.x) / 2;
    return {
      x,
      y,
      path: `M${x} ${y}H${edge}C${middle} ${y} ${middle - 6} ${to.rows[0].y} ${to.x - 7} ${to.rows[0].y}h6`,
    };
  }
  // Back to itself or to an earlier box: out to the side, over the top, and down.
  const [side, over, landing] = [edge + 14, Math.min(from.y, to.y) - 15, to.x + to.width / 2];
  const corners = `q6 0 6 -6V${over + 6}q0 -6 -6 -6H${landing + 6}q-6 0 -6 6`;
  return { x, y, path: `M${x} ${y}H${side - 6}${corners}V${to.y - 1}` };
}
