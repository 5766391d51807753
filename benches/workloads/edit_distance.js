// The Levenshtein distance between two random words of n letters, a row at a time.
function word(n, seed) {
  let letters = "";
  while (letters.length < n) {
    seed = (seed * 48271) % 2147483647;
    letters += String.fromCharCode(97 + (seed % 4));
  }
  return letters;
}

function bench(n) {
  const a = word(n, 1);
  const b = word(n, 2);
  let above = [];
  for (let j = 0; j <= b.length; j++) above.push(j);
  for (let i = 0; i < a.length; i++) {
    const here = [i + 1];
    for (let j = 0; j < b.length; j++) {
      here.push(Math.min(above[j] + (a[i] !== b[j] ? 1 : 0), Math.min(above[j + 1], here[j]) + 1));
    }
    above = here;
  }
  return above.at(-1);
}
