-- Bytes, slices and small objects: scans a program's text into tokens, N times.
local SAMPLE = [[
let total_price = count * 125 + tax(rate, 40); # with delivery
if total_price >= 1000 { send("large order", customer_7); } else { wait(30); }
while index < limit { sum = sum + items[index]; index = index + 1; }
]]
local KEYWORD, NAME, NUMBER, TEXT, SYMBOL = 0, 1, 2, 3, 4
local keywords = { let = true, ["if"] = true, ["else"] = true, ["while"] = true }
local byte, sub = string.byte, string.sub

-- The tests of bytes are written in line and the position is a local, which is faster than methods.
local function next_token(scanner)
    local source, at = scanner.source, scanner.at
    local first = byte(source, at)
    while true do
        if first == 32 then
            at = at + 1
        elseif first == 10 then
            at = at + 1
            scanner.line = scanner.line + 1
        elseif first == 35 then
            while byte(source, at) ~= 10 do at = at + 1 end
        else
            break
        end
        first = byte(source, at)
    end
    if not first then return nil end
    local start, kind, text = at, SYMBOL, nil
    at = at + 1
    local b = byte(source, at)
    if (first >= 97 and first <= 122) or first == 95 then
        while (b >= 97 and b <= 122) or b == 95 or (b >= 48 and b <= 57) do
            at = at + 1
            b = byte(source, at)
        end
        text = sub(source, start, at - 1)
        kind = keywords[text] and KEYWORD or NAME
    elseif first >= 48 and first <= 57 then
        while b >= 48 and b <= 57 do
            at = at + 1
            b = byte(source, at)
        end
        kind, text = NUMBER, sub(source, start, at - 1)
    elseif first == 34 then
        while byte(source, at) ~= 34 do at = at + 1 end
        at = at + 1
        kind, text = TEXT, sub(source, start + 1, at - 2)
    else
        if b == 61 then at = at + 1 end
        text = sub(source, start, at - 1)
    end
    scanner.at = at
    return { kind = kind, text = text, line = scanner.line }
end

local n = tonumber(arg[1])
local source = SAMPLE:rep(20)
local count, checksum = 0, 0
for _ = 1, n do
    local scanner = { source = source, at = 1, line = 1 }
    local tokens, size = {}, 0
    for token in next_token, scanner do
        size = size + 1
        tokens[size] = token
    end
    count = count + size
    for i = 1, size do
        local token = tokens[i]
        checksum = (checksum * 7 + token.kind + #token.text * token.line) % 1000003
    end
end
print(string.format("%d tokens, checksum %d", count, checksum))
