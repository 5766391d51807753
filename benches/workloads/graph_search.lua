-- Breadth-first search of n nodes, with a table of distances. Node x leads to 2x, 3x + 1 and x + 7, modulo n.
function bench(n)
  local distances, queue = {}, {}
  local function visit(node, distance)
    if not distances[node] then
      distances[node] = distance
      queue[#queue + 1] = node
    end
  end
  visit(1, 0)
  local head, total = 1, 0
  while head <= #queue do
    local node = queue[head]
    local further = distances[node] + 1
    total = total + further
    visit(node * 2 % n, further)
    visit((node * 3 + 1) % n, further)
    visit((node + 7) % n, further)
    head = head + 1
  end
  return total
end
