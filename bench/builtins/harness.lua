-- The twin of harness.dog. Where Lua has no such built-in, a case uses what its manual's readers write instead.
local n, passes = math.tointeger(tonumber(arg[1])), math.tointeger(tonumber(arg[2]))
local numbers, doubles, words, dictionary, work, builder = {}, {}, {}, {}, {}, {}
local seed = 1
for i = 1, n do
    seed = seed * 48271 % 2147483647
    numbers[i] = seed % 1000000
    work[i], doubles[i], words[i] = numbers[i], numbers[i] / 8, "w" .. numbers[i]
    dictionary[words[i]] = i - 1
end

local joined = table.concat(words, " ")
local texts = { joined, joined .. "." }
local pages = { (texts[1]:gsub(" ", "\n")), (texts[2]:gsub(" ", "\n")) }
local padded = { "  " .. texts[1] .. " \n", "  " .. texts[2] .. " \n" }
local numerals, decimals = { "123456", "-98765" }, { "1234.56", "-9.8765e3" }
local documents = { "{" .. table.concat(numbers, ",") .. "}", '{"' .. table.concat(words, '","') .. '"}' }

local function write_file(path, mode, text)
    local file = assert(io.open(path, mode))
    assert(file:write(text))
    assert(file:close())
end

local function read_file(path)
    local file = assert(io.open(path, "rb"))
    local text = file:read("a")
    file:close()
    return text
end

local function copy(array) return table.move(array, 1, #array, 1, {}) end

local function gather(text, pattern)
    local pieces, count = {}, 0
    for piece in text:gmatch(pattern) do
        count = count + 1
        pieces[count] = piece
    end
    return pieces
end

local function position(array, value)
    for i = 1, #array do
        if array[i] == value then return i end
    end
end

local function count()
    local next = 0
    while true do
        next = next + 1
        if coroutine.yield(next) == "restart" then next = 0 end
    end
end

local unit, watchers, bypassed, counter = { health = 0, armour = 0 }, {}, {}, coroutine.create(count)
coroutine.resume(counter)

write_file("input.txt", "wb", joined)

local sum, total = 0, 0.0
for i = 0, passes - 1 do
    local text, word, x = texts[(i & 1) + 1], words[(i & 1) + 1], (i & 1023) / 1024
    -- CASE
end
io.stderr:write(string.format("%d %.3f\n", sum, total))
