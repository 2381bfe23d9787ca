-- A ranked queue: in each of N rounds, waiting players of like rating form teams and play.
local PLAYERS, TEAM, REGIONS = 600, 3, 3
local sqrt, sort = math.sqrt, table.sort
local seed = 13

local function below(limit)
    seed = seed * 48271 % 2147483647
    return seed % limit
end

local function settle(player, surprise)
    local games = player.games
    player.rating = player.rating + (games < 20 and 40.0 or 16.0) * surprise
    player.games, player.waited, player.queued = games + 1, 0, false
end

local function play(queue, first)
    local lead, edge, last = 0.0, 0, first + 2 * TEAM - 1
    for i = first, last, 2 do
        local home, away = queue[i], queue[i + 1]
        lead = lead + (home.rating - away.rating)
        edge = edge + (home.skill - away.skill)
    end
    local expected = 0.5 + 0.5 * lead / sqrt(lead * lead + 640000.0)
    local surprise = (below(2000) < 1000 + edge and 1.0 or 0.0) - expected
    for i = first, last, 2 do
        settle(queue[i], surprise)
        settle(queue[i + 1], -surprise)
    end
end

local function ranks_above(a, b)
    local ours, theirs = a.rating, b.rating
    if ours ~= theirs then return ours > theirs end
    return a.name < b.name
end

-- The longer a player has waited, the wider the spread of ratings that is accepted.
local function form_matches(queue)
    sort(queue, ranks_above)
    local matches, first, length = 0, 1, #queue
    while first + 2 * TEAM - 1 <= length do
        local best = queue[first]
        if best.rating - queue[first + 2 * TEAM - 1].rating <= 50 + 25 * best.waited then
            play(queue, first)
            matches, first = matches + 1, first + 2 * TEAM
        else
            first = first + 1
        end
    end
    return matches
end

local n = tonumber(arg[1])
local players, queues = {}, {}
for i = 1, PLAYERS do
    local region = below(REGIONS) + 1
    players[i] = {
        name = "player" .. (i - 1), region = region, skill = below(1000),
        rating = 1500.0, games = 0, waited = 0, queued = false,
    }
end
for region = 1, REGIONS do queues[region] = {} end
local matches, waits = 0, 0
for _ = 1, n do
    for i = 1, PLAYERS do
        local player = players[i]
        if not player.queued and below(5) == 0 then
            local queue = queues[player.region]
            player.queued, queue[#queue + 1] = true, player
        end
    end
    for region = 1, REGIONS do
        local queue, kept = queues[region], 0
        matches = matches + form_matches(queue)
        for i = 1, #queue do
            local player = queue[i]
            queue[i] = nil
            if player.queued then
                kept = kept + 1
                queue[kept], player.waited = player, player.waited + 1
            end
        end
        waits = waits + kept
    end
end
sort(players, ranks_above)
print(string.format("%d matches, %d waits, %s leads with %.2f", matches, waits, players[1].name, players[1].rating))
