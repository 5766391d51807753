// Ten rounds of the power method on the n x n matrix 1 / ((i + j)(i + j + 1) / 2 + i + 1).
function entry(i, j) {
  return 1 / (((i + j) * (i + j + 1)) / 2 + i + 1);
}

function times(vector, transposed) {
  const product = [];
  for (let i = 0; i < vector.length; i++) {
    let sum = 0;
    for (let j = 0; j < vector.length; j++) sum += (transposed ? entry(j, i) : entry(i, j)) * vector[j];
    product.push(sum);
  }
  return product;
}

function bench(n) {
  let vector = new Array(n).fill(0);
  let before;
  vector[0] = 1;
  for (let round = 0; round < 10; round++) {
    before = vector[0];
    vector = times(times(vector, false), true);
  }
  return Math.floor(Math.sqrt(vector[0] / before) * 1e9);
}
