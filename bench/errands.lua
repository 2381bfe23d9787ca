-- Many coroutines: N ticks of 2,000 villagers, each walking and waiting through an errand and then another.
local VILLAGERS = 2000
local yield, wrap = coroutine.yield, coroutine.wrap

local function wait(ticks)
    for _ = 1, ticks do yield(true) end
end

local function walk(villager, x, y, ticks)
    local step_x, step_y = (x - villager.x) / ticks, (y - villager.y) / ticks
    for _ = 1, ticks do
        villager.x = villager.x + step_x
        villager.y = villager.y + step_y
        yield(true)
    end
end

local function errand(villager)
    local seed = villager.seed * 48271 % 2147483647
    villager.seed = seed
    walk(villager, seed % 100, seed % 37, seed % 7 + 2)
    wait(seed % 4)
    villager.gold = villager.gold + seed % 10
    walk(villager, 0, 0, seed % 5 + 2)
    return false
end

local n = tonumber(arg[1])
local villagers, tasks = {}, {}
for i = 1, VILLAGERS do
    villagers[i] = { x = 0.0, y = 0.0, gold = 0, seed = i }
    tasks[i] = wrap(errand)
end
local finished = 0
for _ = 1, n do
    for i = 1, VILLAGERS do
        if not tasks[i](villagers[i]) then
            finished = finished + 1
            tasks[i] = wrap(errand)
        end
    end
end
local gold, distance = 0, 0.0
for i = 1, VILLAGERS do
    local villager = villagers[i]
    gold = gold + villager.gold
    distance = distance + (villager.x + villager.y)
end
print(string.format("%d errands, %d gold, distance %.3f", finished, gold, distance))
