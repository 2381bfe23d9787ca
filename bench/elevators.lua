-- Four elevators, each a coroutine, carry people between the floors of a tower for N seconds.
local FLOORS, CAPACITY = 24, 8
local yield, remove = coroutine.yield, table.remove
local waiting = {}
local now, delivered, total_time, longest = 0, 0, 0, 0
local seed = 23

local function below(limit)
    seed = seed * 48271 % 2147483647
    return seed % limit
end

local function pause(seconds)
    for _ = 1, seconds do yield() end
end

local function has_work_ahead(riders, floor, direction)
    if riders[1] then return true end
    for level = floor + direction, direction > 0 and FLOORS or 1, direction do
        if waiting[level][1] then return true end
    end
    return false
end

local function unload(riders, floor)
    local left = 0
    for i = #riders, 1, -1 do
        if riders[i].goal == floor then
            local time = now - remove(riders, i).called
            total_time, left = total_time + time, left + 1
            if time > longest then longest = time end
        end
    end
    delivered = delivered + left
    return left
end

local function load(riders, floor, direction)
    local queue, aboard = waiting[floor], #riders
    local boarded, i = 0, 1
    while queue[i] and aboard < CAPACITY do
        if (queue[i].goal - floor) * direction > 0 then
            aboard, boarded = aboard + 1, boarded + 1
            riders[aboard] = remove(queue, i)
        else
            i = i + 1
        end
    end
    return boarded
end

local function run(floor)
    local riders, direction = {}, 1
    while true do
        local moved = unload(riders, floor) + load(riders, floor, direction)
        if moved > 0 then pause(2 + moved) end
        if has_work_ahead(riders, floor, direction) then
            pause(2)
            floor = floor + direction
        else
            direction = -direction
            yield()
        end
    end
end

local n = tonumber(arg[1])
for floor = 1, FLOORS do waiting[floor] = {} end
local elevators = {}
for i, floor in ipairs({ 1, 8, 16, 24 }) do elevators[i] = coroutine.wrap(function() run(floor) end) end
for second = 0, n - 1 do
    now = second
    if below(5) == 0 then
        local from = below(3) == 0 and 0 or below(FLOORS)
        local queue = waiting[from + 1]
        queue[#queue + 1] = { goal = (from + 1 + below(FLOORS - 1)) % FLOORS + 1, called = second }
    end
    for i = 1, #elevators do elevators[i]() end
end
print(string.format("delivered %d in %d seconds, the longest in %d", delivered, total_time, longest))
