-- Tables with compound and string keys: N moves of walkers who claim, lose and count the cells of a map.
local WALKERS, REACH = 40, 50

local n = tonumber(arg[1])
local owners, holdings, walkers = {}, {}, {}
for i = 0, WALKERS - 1 do
    local clan = "clan" .. i % 12
    holdings[clan] = 0
    walkers[i + 1] = { clan = clan, x = i, y = -i }
end
local seed, fights = 1, 0
for turn = 0, n - 1 do
    local walker = walkers[turn % WALKERS + 1]
    seed = seed * 48271 % 2147483647
    local x, y = walker.x + seed % 3 - 1, walker.y + seed % 5 - 2
    if x < -REACH then x = -REACH elseif x > REACH then x = REACH end
    if y < -REACH then y = -REACH elseif y > REACH then y = REACH end
    walker.x, walker.y = x, y
    local cell = x * 100003 + y -- a number is the fastest key that Lua can make of a pair
    local owner, clan = owners[cell], walker.clan
    if not owner then
        owners[cell] = clan
        holdings[clan] = holdings[clan] + 1
    elseif owner ~= clan then
        fights = fights + 1
        holdings[owner] = holdings[owner] - 1
        owners[cell] = nil
    end
end
local cells, largest = 0, 0
for _, count in pairs(holdings) do
    cells = cells + count
    if count > largest then largest = count end
end
print(string.format("%d fights, %d cells, largest holding %d", fights, cells, largest))
