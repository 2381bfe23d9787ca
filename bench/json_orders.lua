-- JSON: N times, encodes 40 orders, parses the text and walks the result.
-- Lua has no JSON module, so this has a small one that handles only what the orders need.
local ORDERS = 40
local byte, find, sub, type, pairs = string.byte, string.find, string.sub, type, pairs

local function encode(value, parts, size)
    local kind = type(value)
    if kind == "string" then
        parts[size + 1] = '"' .. value .. '"'
    elseif kind ~= "table" then
        parts[size + 1] = tostring(value)
    elseif value[1] then
        for i = 1, #value do
            parts[size + 1] = i == 1 and "[" or ","
            size = encode(value[i], parts, size + 1)
        end
        parts[size + 1] = "]"
    else
        local before = '{"'
        for key, member in pairs(value) do
            parts[size + 1] = before .. key .. '":'
            size = encode(member, parts, size + 1)
            before = ',"'
        end
        parts[size + 1] = "}"
    end
    return size + 1
end

local function parse(text, at)
    local first = byte(text, at)
    if first == 34 then
        local close = find(text, '"', at + 1, true)
        return sub(text, at + 1, close - 1), close + 1
    elseif first == 123 then
        local object, key = {}, nil
        repeat
            key, at = parse(text, at + 1)
            object[key], at = parse(text, at + 1)
        until byte(text, at) == 125
        return object, at + 1
    elseif first == 91 then
        local list, size = {}, 0
        repeat
            size = size + 1
            list[size], at = parse(text, at + 1)
        until byte(text, at) == 93
        return list, at + 1
    elseif first == 116 then
        return true, at + 4
    elseif first == 102 then
        return false, at + 5
    end
    local _, last = find(text, "^%d+", at)
    return tonumber(sub(text, at, last)), last + 1
end

local function weigh(value)
    local kind = type(value)
    if kind == "string" then return #value end
    if kind == "boolean" then return value and 1 or 0 end
    if kind == "number" then return value end
    local weight = 0
    if value[1] then
        for i = 1, #value do weight = weight + weigh(value[i]) end
    else
        for key, member in pairs(value) do weight = weight + #key + weigh(member) end
    end
    return weight
end

local n = tonumber(arg[1])
local seed, bytes, weight = 1, 0, 0
for _ = 1, n do
    local orders = {}
    for id = 1, ORDERS do
        seed = seed * 48271 % 2147483647
        local lines = {}
        for line = 0, seed % 4 do lines[line + 1] = { item = "item-" .. line, count = seed % 9 + line } end
        orders[id] = { id = id, customer = "customer " .. seed % 500, paid = seed % 2 == 0, lines = lines }
    end
    local parts = {}
    encode(orders, parts, 0)
    local text = table.concat(parts)
    bytes = bytes + #text
    weight = weight + weigh((parse(text, 1)))
end
print(string.format("bytes %d, weight %d", bytes, weight))
