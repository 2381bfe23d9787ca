-- Optional references and recursion: N insertions into balanced trees, each with a look-up.
local KEYS = 5000

-- Heights are read in line, which is faster than a function.
local function measure(node)
    local left, right = node.left, node.right
    local a, b = left and left.height or 0, right and right.height or 0
    node.height = (a > b and a or b) + 1
end

local function rotate_right(node)
    local top = node.left
    node.left = top.right
    top.right = node
    measure(node)
    measure(top)
    return top
end

local function rotate_left(node)
    local top = node.right
    node.right = top.left
    top.left = node
    measure(node)
    measure(top)
    return top
end

local function insert(node, key)
    if not node then return { key = key, count = 1, height = 1, left = false, right = false } end
    local own = node.key
    if key == own then
        node.count = node.count + 1
        return node
    end
    if key < own then node.left = insert(node.left, key) else node.right = insert(node.right, key) end
    local left, right = node.left, node.right
    local a, b = left and left.height or 0, right and right.height or 0
    if a - b > 1 then
        if key > left.key then node.left = rotate_left(left) end
        return rotate_right(node)
    end
    if a - b < -1 then
        if key < right.key then node.right = rotate_right(right) end
        return rotate_left(node)
    end
    node.height = (a > b and a or b) + 1
    return node
end

local function count_of(node, key)
    while node do
        local own = node.key
        if key == own then return node.count end
        if key < own then node = node.left else node = node.right end
    end
    return 0
end

local n = tonumber(arg[1])
local tree, seed, hits, heights = false, 1, 0, 0
for i = 1, n do
    seed = seed * 48271 % 2147483647
    tree = insert(tree, seed % KEYS)
    seed = seed * 48271 % 2147483647
    hits = hits + count_of(tree, seed % KEYS)
    if i % KEYS == 0 then
        heights = heights + tree.height
        tree = false
    end
end
print(string.format("hits %d, heights %d", hits, heights + (tree and tree.height or 0)))
