-- Cars follow each other along streets with traffic lights, for N steps of a quarter second.
local STEP, STOP_LINE, STREET_END, CAR_LENGTH = 0.25, 400.0, 500.0, 5.0
local GREEN, AMBER, RED = 0, 1, 2
local sqrt, remove = math.sqrt, table.remove
local drivers = {
    { top_speed = 14.0, thrust = 1.4, headway = 1.5 },
    { top_speed = 17.0, thrust = 2.0, headway = 1.0 },
    { top_speed = 11.0, thrust = 0.8, headway = 2.0 },
}
local seed = 17

local function below(limit)
    seed = seed * 48271 % 2147483647
    return seed % limit
end

-- The intelligent driver model: ease off near the top speed, and brake as the gap closes.
local function drive(car, gap, speed_ahead)
    local driver, speed = car.driver, car.speed
    local thrust = driver.thrust
    local room = speed * driver.headway + speed * (speed - speed_ahead) / (2.0 * sqrt(thrust * 2.0))
    local crowding = (2.0 + (room < 0.0 and 0.0 or room)) / (gap < 0.1 and 0.1 or gap)
    local pace = speed / driver.top_speed
    speed = speed + thrust * (1.0 - pace * pace - crowding * crowding) * STEP
    if speed < 0.0 then speed = 0.0 end
    car.speed, car.at = speed, car.at + speed * STEP
end

local function run_light(street)
    local timer = street.timer - 1
    if timer <= 0 then
        local light = street.light
        if light == GREEN then
            street.light, timer = AMBER, 12
        elseif light == AMBER then
            street.light, timer = RED, 80
        else
            street.light, timer = GREEN, 140
        end
    end
    street.timer = timer
end

local function move_cars(street)
    local cars, light = street.cars, street.light
    local tail, tail_speed = 10000.0, 0.0
    for i = 1, #cars do
        local car = cars[i]
        local at = car.at
        if light ~= GREEN and STOP_LINE - at > (light == AMBER and car.speed * 2.0 or 0.0) and STOP_LINE < tail then
            tail, tail_speed = STOP_LINE, 0.0
        end
        drive(car, tail - at, tail_speed)
        tail, tail_speed = car.at - CAR_LENGTH, car.speed
    end
end

local n = tonumber(arg[1])
local streets = {}
for i = 1, 12 do streets[i] = { timer = 1 + below(140), light = GREEN, cars = {} } end
local arrived, steps = 0, 0
for now = 0, n - 1 do
    for i = 1, #streets do
        local street = streets[i]
        run_light(street)
        move_cars(street)
        local cars = street.cars
        local first = cars[1]
        if first and first.at > STREET_END then
            arrived, steps = arrived + 1, steps + now - remove(cars, 1).entered
        end
        if below(18) == 0 then
            local count = #cars
            if count == 0 or cars[count].at > 20.0 then
                cars[count + 1] = { driver = drivers[below(#drivers) + 1], entered = now, at = 0.0, speed = 8.0 }
            end
        end
    end
end
print(string.format("%d cars arrived after %.2f seconds on the road", arrived, steps * STEP))
