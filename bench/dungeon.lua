-- Generates N dungeon levels: places rooms, joins each to its nearest with a corridor, and scatters loot.
local WIDTH, HEIGHT = 64, 40
local ROCK, FLOOR, CORRIDOR, CHEST = 0, 1, 2, 3
local abs, floor, min, max = math.abs, math.floor, math.min, math.max
local loot = { "coins", "potion", "scroll", "sword", "crown" }
local found = {}
local seed = 31

local function below(limit)
    seed = seed * 48271 % 2147483647
    return seed % limit
end

local function dig(level, left, top, right, bottom, tile)
    local tiles, dug = level.tiles, level.dug
    for row = top * WIDTH + 1, bottom * WIDTH + 1, WIDTH do
        for i = row + left, row + right do
            if tiles[i] == ROCK then tiles[i], dug = tile, dug + 1 end
        end
    end
    level.dug = dug
end

local function connect(level, x, y)
    local rooms = level.rooms
    local to_x, to_y, nearest = x, y, WIDTH + HEIGHT
    for i = 1, #rooms do
        local other = rooms[i]
        local other_x, other_y = other.centre_x, other.centre_y
        local distance = abs(other_x - x) + abs(other_y - y)
        if distance < nearest then to_x, to_y, nearest = other_x, other_y, distance end
    end
    dig(level, min(x, to_x), y, max(x, to_x), y, CORRIDOR)
    dig(level, to_x, min(y, to_y), to_x, max(y, to_y), CORRIDOR)
end

local function try_room(level)
    local width, height = 4 + below(8), 3 + below(5)
    local x, y = 1 + below(WIDTH - width - 1), 1 + below(HEIGHT - height - 1)
    local rooms, right, bottom = level.rooms, x + width, y + height
    for i = 1, #rooms do
        local other = rooms[i]
        if x <= other.x + other.width and other.x <= right and y <= other.y + other.height and other.y <= bottom then
            return
        end
    end
    local centre_x, centre_y = x + floor(width / 2), y + floor(height / 2)
    dig(level, x, y, right - 1, bottom - 1, FLOOR)
    connect(level, centre_x, centre_y)
    rooms[#rooms + 1] = { x = x, y = y, width = width, height = height, centre_x = centre_x, centre_y = centre_y }
    if below(3) ~= 0 then return end
    level.tiles[(y + below(height)) * WIDTH + x + below(width) + 1] = CHEST
    local item = loot[below(1 + below(#loot)) + 1]
    found[item] = (found[item] or 0) + 1
end

local n = tonumber(arg[1])
local rooms, dug = 0, 0
for _ = 1, n do
    local tiles = {}
    for i = 1, WIDTH * HEIGHT do tiles[i] = ROCK end
    local level = { tiles = tiles, rooms = {}, dug = 0 }
    for _ = 1, 80 do try_room(level) end
    rooms, dug = rooms + #level.rooms, dug + level.dug
end
print(string.format("%d rooms, %d tiles dug", rooms, dug))
for _, name in ipairs(loot) do print(name .. ": " .. (found[name] or 0)) end
