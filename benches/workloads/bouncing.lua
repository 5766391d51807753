-- A hundred balls, each an instance, fall and bounce for n ticks; count the bounces.
local Ball, bounces = {}, 0
Ball.__index = Ball

function Ball:bounce()
  self.speed = 0.0 - self.speed
  self.height = 0.0 - self.height
  bounces = bounces + 1
end

function Ball:fall()
  self.speed = self.speed - 0.015625
  self.height = self.height + self.speed
  if self.height < 0.0 then self:bounce() end
end

function bench(n)
  local balls = {}
  bounces = 0
  for i = 1, 100 do balls[i] = setmetatable({height = i - 0.5, speed = 0.0}, Ball) end
  for _ = 1, n do
    for i = 1, 100 do balls[i]:fall() end
  end
  return bounces
end
