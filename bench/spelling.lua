-- A spelling checker: finds the nearest of 400 words, by edit distance, for each of N typed ones.
local WORDS = 400
local byte, char, sub, abs = string.byte, string.char, string.sub, math.abs
local syllables = { "ka", "lo", "min", "dra", "sul", "e", "tor", "vi", "an", "ques", "bo" }
local seed = 11

local function below(limit)
    seed = seed * 48271 % 2147483647
    return seed % limit
end

local function invent()
    local word = ""
    for _ = 1, 2 + below(3) do word = word .. syllables[below(#syllables) + 1] end
    return word
end

local function mistype(word)
    local at = below(#word)
    local letter = char(97 + below(26))
    return sub(word, 1, at) .. letter .. sub(word, at + below(2) + 1)
end

-- The bytes are unpacked once, since a call of `byte` for each cell would cost more than the cell.
local function distance(a, b)
    local letters, length = { byte(b, 1, -1) }, #b
    local row = {}
    for j = 0, length do row[j + 1] = j end
    for i = 1, #a do
        local diagonal, letter = row[1], byte(a, i)
        row[1] = i
        for j = 1, length do
            local above, left = row[j + 1], row[j]
            local best = (left < above and left or above) + 1
            if letter ~= letters[j] then diagonal = diagonal + 1 end
            row[j + 1] = diagonal < best and diagonal or best
            diagonal = above
        end
    end
    return row[length + 1]
end

local function nearest(words, typed)
    local best, edits = "", 100
    for i = 1, #words do
        local word = words[i]
        if abs(#word - #typed) < edits then
            local found = distance(typed, word)
            if found < edits then best, edits = word, found end
        end
    end
    return best, edits
end

local n = tonumber(arg[1])
local words = {}
for i = 1, WORDS do words[i] = invent() end
local restored, total = 0, 0
for _ = 1, n do
    local meant = words[below(WORDS) + 1]
    local best, edits = nearest(words, mistype(mistype(meant)))
    if best == meant then restored = restored + 1 end
    total = total + edits
end
print(string.format("restored %d of %d with %d edits", restored, n, total))
