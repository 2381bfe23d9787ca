-- A* with a binary heap: N searches across a grid with walls and uneven ground.
local SIDE, UNSEEN = 64, 1000000000
local floor, abs = math.floor, math.abs

-- The heap is two parallel arrays, which is faster than a table for each step.
local function add(frontier, estimate, cell)
    local estimates, cells = frontier.estimates, frontier.cells
    local at = frontier.count + 1
    frontier.count = at
    while at > 1 do
        local parent = floor(at / 2)
        if estimates[parent] <= estimate then break end
        estimates[at], cells[at] = estimates[parent], cells[parent]
        at = parent
    end
    estimates[at], cells[at] = estimate, cell
end

local function take(frontier)
    local estimates, cells, count = frontier.estimates, frontier.cells, frontier.count
    local best, estimate, cell = cells[1], estimates[count], cells[count]
    count = count - 1
    frontier.count = count
    local at = 1
    while true do
        local child = 2 * at
        if child > count then break end
        if child < count and estimates[child + 1] < estimates[child] then child = child + 1 end
        if estimates[child] >= estimate then break end
        estimates[at], cells[at] = estimates[child], cells[child]
        at = child
    end
    estimates[at], cells[at] = estimate, cell
    return best
end

local moves_x, moves_y = { 1, -1, 0, 0 }, { 0, 0, 1, -1 }

local function search(ground, start, goal)
    local costs = {}
    for cell = 0, SIDE * SIDE - 1 do costs[cell] = UNSEEN end
    local frontier = { estimates = {}, cells = {}, count = 0 }
    local goal_x, goal_y = goal % SIDE, floor(goal / SIDE)
    costs[start] = 0
    add(frontier, 0, start)
    while frontier.count > 0 do
        local cell = take(frontier)
        if cell == goal then return costs[cell] end
        local cell_x, cell_y = cell % SIDE, floor(cell / SIDE)
        for way = 1, 4 do
            local x, y = cell_x + moves_x[way], cell_y + moves_y[way]
            if x >= 0 and y >= 0 and x < SIDE and y < SIDE then
                local next = y * SIDE + x
                local cost = costs[cell] + ground[next]
                if ground[next] > 0 and cost < costs[next] then
                    costs[next] = cost
                    add(frontier, cost + abs(x - goal_x) + abs(y - goal_y), next)
                end
            end
        end
    end
    return nil
end

local n = tonumber(arg[1])
local seed, ground = 1, {}
for cell = 0, SIDE * SIDE - 1 do
    seed = seed * 48271 % 2147483647
    ground[cell] = seed % 5
end
local found, total = 0, 0
for _ = 1, n do
    seed = seed * 48271 % 2147483647
    local start = seed % (SIDE * SIDE)
    seed = seed * 48271 % 2147483647
    local cost = search(ground, start, seed % (SIDE * SIDE))
    if cost then
        found = found + 1
        total = total + cost
    end
end
print(string.format("%d paths, total cost %d", found, total))
