-- String building: N reports of 50 rows, by concatenation, format, joining and replacing.
local ROWS = 50
local format, upper = string.format, string.upper

local n = tonumber(arg[1])
local goods = { "sword", "shield", "potion", "scroll", "lantern", "rope", "bread", "arrow" }
local seed, bytes, checksum = 1, 0, 0
for report = 1, n do
    local rows, summary = { "<h1>Report " .. report .. "</h1>" }, ""
    for row = 1, ROWS do
        seed = seed * 48271 % 2147483647
        local name, count = goods[seed % #goods + 1], seed % 97
        local price = format("%4d.%02d", seed % 1000, seed % 100)
        rows[row + 1] = '<tr id="' .. row .. '"><td>' .. upper(name) .. "</td><td>" .. count
            .. "</td><td>" .. price .. "</td></tr>"
        if count > 60 then summary = summary .. name .. ";" end
    end
    rows[ROWS + 2] = summary
    local page = table.concat(rows, "\n"):gsub("td>", "cell>")
    bytes = bytes + #page
    checksum = (checksum * 31 + page:byte(seed % #page + 1)) % 1000003
end
print(format("bytes %d, checksum %d", bytes, checksum))
