-- Ten rounds of the power method on the n x n matrix 1 / ((i + j)(i + j + 1) / 2 + i + 1).
local function entry(i, j)
  return 1.0 / ((i + j) * (i + j + 1) // 2 + i + 1)
end

local function times(vector, transposed)
  local product = {}
  for i = 0, #vector - 1 do
    local sum = 0
    for j = 0, #vector - 1 do
      sum = sum + (transposed and entry(j, i) or entry(i, j)) * vector[j + 1]
    end
    product[i + 1] = sum
  end
  return product
end

function bench(n)
  local vector, before = {1.0}, nil
  for i = 2, n do vector[i] = 0.0 end
  for _ = 1, 10 do
    before = vector[1]
    vector = times(times(vector, false), true)
  end
  return math.floor(math.sqrt(vector[1] / before) * 1e9)
end
