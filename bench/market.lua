-- Many events: N trades at 200 stalls, whose prices follow their stock and are watched by traders.
local STALLS, TRADERS = 200, 3
local abs = math.abs

-- Each setter compares, stores, runs the handler's code in line, and notifies.
local function set_price(stall, price)
    local old = stall.price
    if price == old then return end
    stall.price = price
    local watchers = stall.price_watchers
    for i = 1, #watchers do watchers[i](old, price) end
end

local function set_supply(stall, supply)
    if supply == stall.supply then return end
    stall.supply = supply
    set_price(stall, 1000.0 / (supply + 100))
end

local function set_stock(stall, good, count)
    local stock = stall.stock
    local old = stock[good]
    if count == old then return end
    stock[good] = count
    set_supply(stall, stall.supply + (count or 0) - (old or 0))
end

local n = tonumber(arg[1])
local goods = { "wheat", "iron", "wool", "salt", "timber" }
local traders, stalls = {}, {}
for i = 1, TRADERS do traders[i] = { bargains = 0, swing = 0.0 } end
for i = 1, STALLS do
    local watchers = {}
    for j, trader in ipairs(traders) do
        watchers[j] = function(old, now)
            if now < old then trader.bargains = trader.bargains + 1 end
            trader.swing = trader.swing + abs(now - old)
        end
    end
    stalls[i] = { price = 10.0, supply = 0, stock = {}, price_watchers = watchers }
end
local seed = 1
for _ = 1, n do
    seed = seed * 48271 % 2147483647
    local stall, good = stalls[seed % STALLS + 1], goods[seed % 7 % 5 + 1]
    local left = (stall.stock[good] or 0) + seed % 11 - 5
    set_stock(stall, good, left > 0 and left or nil)
end
local supply = 0
for i = 1, STALLS do supply = supply + stalls[i].supply end
print(string.format("supply %d, bargains %d, swing %.3f", supply, traders[1].bargains, traders[1].swing))
