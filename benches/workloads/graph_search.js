// Breadth-first search of n nodes, with a map of distances. Node x leads to 2x, 3x + 1 and x + 7, modulo n.
function bench(n) {
  const distances = new Map();
  const queue = [];
  function visit(node, distance) {
    if (!distances.has(node)) {
      distances.set(node, distance);
      queue.push(node);
    }
  }
  visit(1, 0);
  let total = 0;
  for (let head = 0; head < queue.length; head++) {
    const node = queue[head];
    const further = distances.get(node) + 1;
    total += further;
    visit((node * 2) % n, further);
    visit((node * 3 + 1) % n, further);
    visit((node + 7) % n, further);
  }
  return total;
}
