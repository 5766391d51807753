-- The Levenshtein distance between two random words of n letters, a row at a time.
local byte, char, min = string.byte, string.char, math.min

local function word(n, seed)
  local letters = {}
  for i = 1, n do
    seed = seed * 48271 % 2147483647
    letters[i] = char(97 + seed % 4)
  end
  return table.concat(letters)
end

function bench(n)
  local a, b, above = word(n, 1), word(n, 2), {}
  for j = 0, #b do above[j + 1] = j end
  for i = 1, #a do
    local here = {i}
    for j = 1, #b do
      local substitute = above[j] + (byte(a, i) ~= byte(b, j) and 1 or 0)
      here[j + 1] = min(substitute, min(above[j + 1], here[j]) + 1)
    end
    above = here
  end
  return above[#above]
end
