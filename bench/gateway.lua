-- A web gateway parses N request lines, limits each client's rate and routes the rest to handlers.
local match, gmatch, tonumber = string.match, string.gmatch, tonumber
local routes, buckets, scores = {}, {}, {}
local seed = 19

local function below(limit)
    seed = seed * 48271 % 2147483647
    return seed % limit
end

local function admits(bucket, now)
    local tokens = bucket.tokens + (now - bucket.last) * 2.0
    if tokens > 5.0 then tokens = 5.0 end
    local admitted = tokens >= 1.0
    bucket.last, bucket.tokens = now, admitted and tokens - 1.0 or tokens
    return admitted
end

local function serve(line, now)
    local client, method, target = match(line, "^(%S+) (%S+) (%S+)")
    local bucket = buckets[client]
    if not bucket then
        bucket = { last = now, tokens = 5.0 }
        buckets[client] = bucket
    end
    if not admits(bucket, now) then return 429, "slow down" end
    local page, user, pairs_text = match(target, "^/([^/]*)/([^?]*)%??(.*)")
    local handler = routes[method .. " " .. page]
    if not handler then return 404, "no such page" end
    local query = {}
    if pairs_text ~= "" then
        for key, value in gmatch(pairs_text, "([^&=]+)=([^&]*)") do query[key] = value end
    end
    return handler(user, query)
end

local function next_request()
    local host = below(1 + below(200))
    local user = below(500)
    local kind = below(8)
    if kind <= 2 then
        return "10.0.0." .. host .. " GET /scores/user" .. user
    elseif kind <= 4 then
        return "10.0.0." .. host .. " POST /scores/user" .. user .. "?points=" .. below(100) .. "&mode=ranked"
    elseif kind <= 6 then
        return "10.0.0." .. host .. " GET /greeting/user" .. user .. (below(2) == 0 and "?lang=en" or "?lang=fr")
    end
    return "10.0.0." .. host .. " GET /admin/user" .. user
end

routes["GET scores"] = function(user)
    local score = scores[user]
    if not score then return 404, "no such user" end
    return 200, user .. " has " .. score
end

routes["POST scores"] = function(user, query)
    local points = tonumber(query.points or "")
    if not points then return 400, "bad points" end
    scores[user] = (scores[user] or 0) + points
    return 201, "saved"
end

routes["GET greeting"] = function(user, query)
    return 200, (query.lang == "fr" and "bonjour, " or "hello, ") .. user
end

local n = tonumber(arg[1])
local counts, bytes = {}, 0
for i = 0, n - 1 do
    local status, body = serve(next_request(), i * 0.005)
    counts[status] = (counts[status] or 0) + 1
    bytes = bytes + #body
end
for _, status in ipairs({ 200, 201, 400, 404, 429 }) do print(status .. ": " .. (counts[status] or 0)) end
print(bytes .. " bytes sent")
