-- A game server notes which properties change in each of N ticks, and sends them to the clients in sight.
local WORLD, SIGHT = 200, 40
local STANDING, RUNNING, CROUCHING = 1, 2, 3
local POSE_NAMES = { "Standing", "Running", "Crouching" }
local concat = table.concat
local changed, changes = {}, 0
local seed = 29

local function below(limit)
    seed = seed * 48271 % 2147483647
    return seed % limit
end

local function mark(avatar, flag)
    if not avatar.dirty then
        changes = changes + 1
        changed[changes], avatar.dirty = avatar, true
    end
    avatar[flag] = true
end

local function set(avatar, key, value, flag)
    if avatar[key] ~= value then
        avatar[key] = value
        mark(avatar, flag)
    end
end

local function act(avatar)
    if below(12) == 0 then set(avatar, "pose", below(3) + 1, "posed") end
    local pose = avatar.pose
    if pose == RUNNING then
        local x, y = avatar.x + below(5) - 2, avatar.y + below(5) - 2
        set(avatar, "x", x < 0 and 0 or x > WORLD and WORLD or x, "moved")
        set(avatar, "y", y < 0 and 0 or y > WORLD and WORLD or y, "moved")
    elseif pose == CROUCHING then
        local health = avatar.health + 5
        set(avatar, "health", health > 100 and 100 or health, "hurt")
    end
    if below(25) == 0 then
        local health = avatar.health - below(30)
        set(avatar, "health", health < 0 and 0 or health, "hurt")
    end
end

local function take_update(avatar)
    local text = "#" .. avatar.id
    if avatar.moved then text = text .. " at=" .. avatar.x .. "," .. avatar.y end
    if avatar.hurt then text = text .. " health=" .. avatar.health end
    if avatar.posed then text = text .. " pose=" .. POSE_NAMES[avatar.pose] end
    avatar.dirty, avatar.moved, avatar.hurt, avatar.posed = false, false, false, false
    return text
end

local n = tonumber(arg[1])
local avatars, clients = {}, {}
for i = 1, 150 do
    local x, y = below(WORLD), below(WORLD)
    avatars[i] = {
        id = i - 1, x = x, y = y, health = 100, pose = STANDING,
        dirty = false, moved = false, hurt = false, posed = false,
    }
end
for i = 1, 12 do clients[i] = { avatar = avatars[i], outbox = {}, count = 0 } end
local updates, bytes = 0, 0
for _ = 1, n do
    for i = 1, #avatars do act(avatars[i]) end
    for i = 1, changes do
        local avatar = changed[i]
        local update, x, y = take_update(avatar), avatar.x, avatar.y
        for j = 1, #clients do
            local client = clients[j]
            local viewer = client.avatar
            local dx, dy = x - viewer.x, y - viewer.y
            if dx <= SIGHT and dx >= -SIGHT and dy <= SIGHT and dy >= -SIGHT then
                local count = client.count + 1
                client.outbox[count], client.count = update, count
            end
        end
    end
    updates, changes = updates + changes, 0
    for i = 1, #clients do
        local client = clients[i]
        bytes, client.count = bytes + #concat(client.outbox, ";", 1, client.count), 0
    end
end
print(string.format("%d updates, %d bytes sent", updates, bytes))
