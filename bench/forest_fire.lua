-- A cellular automaton: a forest on a wrapping grid grows and burns for N generations.
local WIDTH, HEIGHT = 96, 64
local EMPTY, TREE, FIRE = 0, 1, 2
local seed = 7

local function one_in(odds)
    seed = seed * 48271 % 2147483647
    return seed % odds == 0
end

local function burning_neighbours(grid, x, y)
    local count = 0
    for dy = -2, 0 do
        local row = grid[(y + dy) % HEIGHT + 1]
        for dx = -2, 0 do
            if row[(x + dx) % WIDTH + 1] == FIRE then count = count + 1 end
        end
    end
    return count
end

local function new_grid()
    local grid = {}
    for y = 1, HEIGHT do
        local row = {}
        for x = 1, WIDTH do row[x] = EMPTY end
        grid[y] = row
    end
    return grid
end

local n = tonumber(arg[1])
local grid, following = new_grid(), new_grid()
local grown, burnt = 0, 0
for _ = 1, n do
    for y = 1, HEIGHT do
        local row, target = grid[y], following[y]
        for x = 1, WIDTH do
            local cell = row[x]
            if cell == EMPTY then
                if one_in(40) then cell, grown = TREE, grown + 1 end
            elseif cell == TREE then
                if burning_neighbours(grid, x, y) > 0 or one_in(5000) then cell = FIRE end
            else
                cell, burnt = EMPTY, burnt + 1
            end
            target[x] = cell
        end
    end
    grid, following = following, grid
end
print(string.format("grown %d, burnt %d", grown, burnt))
