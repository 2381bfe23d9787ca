-- An inventory game: 30 players gather, craft through nested recipes and sell, for N turns each.
local PLAYERS = 30

local function gain(player, item, count)
    local perks, bag = player.perks, player.bag
    for i = 1, #perks do count = perks[i](item, count) end
    bag[item] = (bag[item] or 0) + count
end

local function spend(player, item, count)
    local bag = player.bag
    local left = bag[item] - count
    bag[item] = left > 0 and left or nil
end

local function need(item, count) return { item = item, count = count } end

local materials = { "log", "ore", "coal", "hide", "flax" }
local wares = { "sword", "bow", "shield" }
local recipes = {
    plank = { need("log", 2) },
    ingot = { need("ore", 2), need("coal", 1) },
    cord = { need("flax", 3) },
    sword = { need("ingot", 2), need("plank", 1), need("hide", 1) },
    bow = { need("plank", 2), need("cord", 2) },
    shield = { need("plank", 1), need("ingot", 1), need("hide", 2) },
}
local prices = { sword = 30, bow = 18, shield = 22 }

local function expert(speciality)
    return function(item, count) return item == speciality and count + 1 or count end
end

local function lucky(period)
    local tries = 0
    return function(_, count)
        tries = tries + 1
        return tries % period == 0 and count * 2 or count
    end
end

local function craft(player, item)
    local parts = recipes[item]
    if not parts then return false end
    local bag = player.bag
    for i = 1, #parts do
        local part = parts[i]
        while (bag[part.item] or 0) < part.count do
            if not craft(player, part.item) then return false end
        end
    end
    for i = 1, #parts do
        local part = parts[i]
        spend(player, part.item, part.count)
    end
    gain(player, item, 1)
    return true
end

local n = tonumber(arg[1])
local players = {}
for i = 0, PLAYERS - 1 do
    players[i + 1] = { bag = {}, perks = { expert(materials[i % 5 + 1]), lucky(5 + i) }, gold = 0 }
end
local seed, sold = 3, 0
for _ = 1, n do
    for i = 1, PLAYERS do
        local player = players[i]
        seed = seed * 48271 % 2147483647
        gain(player, materials[seed % 5 + 1], 1 + seed % 7 % 3)
        local ware = wares[seed % 11 % 3 + 1]
        if craft(player, ware) then
            local count = player.bag[ware]
            spend(player, ware, count)
            player.gold = player.gold + prices[ware] * count
            sold = sold + count
        end
    end
end
local gold, held = 0, 0
for _, player in ipairs(players) do
    gold = gold + player.gold
    for _, count in pairs(player.bag) do held = held + count end
end
print(string.format("sold %d for %d gold, %d items left", sold, gold, held))
