-- Errors thrown and caught: N bank transfers, of which about a third are refused from a nested call.
local ACCOUNTS = 100
local error, pcall = error, pcall

local function check(account)
    if account.frozen then error({ kind = "Frozen", message = "the account is frozen" }) end
end

local function withdraw(account, amount)
    check(account)
    if account.balance < amount then
        error({ kind = "Overdrawn", message = "short by " .. amount - account.balance })
    end
    account.balance = account.balance - amount
end

local function move(from, to, amount)
    check(to)
    withdraw(from, amount)
    to.balance = to.balance + amount
end

-- It returns the error, which is faster than throwing it a second time.
local function transfer(from, to, amount)
    from.locks = from.locks + 1
    local done, problem = pcall(move, from, to, amount)
    from.locks = from.locks - 1
    return done, problem
end

local n = tonumber(arg[1])
local accounts = {}
for i = 0, ACCOUNTS - 1 do accounts[i + 1] = { balance = 100, frozen = i % 25 == 0, locks = 0 } end
local seed, overdrawn, frozen, letters = 1, 0, 0, 0
for _ = 1, n do
    seed = seed * 48271 % 2147483647
    local from = accounts[seed % ACCOUNTS + 1]
    seed = seed * 48271 % 2147483647
    local done, problem = transfer(from, accounts[seed % ACCOUNTS + 1], seed % 67)
    if not done and problem.kind == "Overdrawn" then
        overdrawn = overdrawn + 1
        letters = letters + #problem.message
    elseif not done then
        frozen = frozen + 1
    end
end
print(string.format("%d overdrawn, %d frozen, %d letters", overdrawn, frozen, letters))
