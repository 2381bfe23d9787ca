-- Arithmetic on vectors: N frames of 500 particles that fall, drift toward a point and bounce.
local COUNT, DT = 500, 0.02
local sqrt = math.sqrt
local bounces = 0

-- Vectors are written out as pairs of numbers, which is much faster than a table for each.
local function advance(particle, well_x, well_y)
    local x, y = particle.x, particle.y
    local offset_x, offset_y = well_x - x, well_y - y
    local factor = 30.0 / (sqrt(offset_x * offset_x + offset_y * offset_y) + 5.0)
    local speed_x = (particle.speed_x + offset_x * factor * DT) * 0.999
    local speed_y = (particle.speed_y + (offset_y * factor + -9.8) * DT) * 0.999
    y = y + speed_y * DT
    if y < 0 then
        y, speed_y = -y, speed_y * -0.9
        bounces = bounces + 1
    end
    particle.x, particle.y, particle.speed_x, particle.speed_y = x + speed_x * DT, y, speed_x, speed_y
end

local n = tonumber(arg[1])
local particles = {}
for i = 0, COUNT - 1 do particles[i + 1] = { x = i % 50, y = i % 17 + 1, speed_x = 0.0, speed_y = 0.0 } end
for frame = 0, n - 1 do
    local well_x = frame % 200 * 0.25
    for i = 1, COUNT do advance(particles[i], well_x, 3.0) end
end
local spread = 0.0
for i = 1, COUNT do
    local particle = particles[i]
    spread = spread + sqrt(particle.x * particle.x + particle.y * particle.y)
end
print(string.format("%d bounces, spread %.6f", bounces, spread))
