-- A rule engine: 40 rules, each a tree of conditions and formulas, score N loan applications.
local RULES = 40

-- Each node holds its own method, which saves a look-up through a metatable.
local function number_value(self) return self.number end

local function fact_value(self, facts) return facts[self.name] or 0.0 end

local function blend_value(self, facts)
    local weight = self.weight
    return self.left:value(facts) * weight + self.right:value(facts) * (1.0 - weight)
end

local function less_holds(self, facts) return self.left:value(facts) < self.right:value(facts) end

local function at_least_holds(self, facts)
    local met, parts, needed = 0, self.parts, self.needed
    for i = 1, #parts do
        if parts[i]:holds(facts) then met = met + 1 end
        if met == needed then return true end
    end
    return false
end

local names = { "age", "income", "debt", "savings", "tenure", "defaults" }
local seed = 5

local function below(limit)
    seed = seed * 48271 % 2147483647
    return seed % limit
end

local function formula(depth)
    local choice = below(depth > 0 and 5 or 3)
    if choice == 0 then return { value = number_value, number = below(100) + 0.0 } end
    if choice < 3 then return { value = fact_value, name = names[below(#names) + 1] } end
    return { value = blend_value, left = formula(depth - 1), right = formula(depth - 1), weight = below(8) / 8 }
end

local function condition(depth)
    if depth == 0 or below(4) == 0 then return { holds = less_holds, left = formula(2), right = formula(2) } end
    local needed, parts = 1 + below(3), {}
    for i = 1, 3 do parts[i] = condition(depth - 1) end
    return { holds = at_least_holds, needed = needed, parts = parts }
end

local n = tonumber(arg[1])
local rules = {}
for i = 1, RULES do rules[i] = { when = condition(2), points = formula(3) } end
local fired, score = 0, 0.0
for _ = 1, n do
    local facts = {}
    for i = 1, #names do
        if below(10) > 0 then facts[names[i]] = below(100) + 0.0 end
    end
    for i = 1, RULES do
        local rule = rules[i]
        if rule.when:holds(facts) then
            fired = fired + 1
            score = score + rule.points:value(facts)
        end
    end
end
print(string.format("fired %d, score %d", fired, math.floor(score)))
