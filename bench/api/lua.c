// The cost of crossing Lua's C API, for Lua 5.4 and LuaJIT. dog.c is its twin.
//
// As in Dog, calls are protected and arguments are checked. The functions and the unit wait on the
// Lua stack, which is quicker than the registry or a global.
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

#include "timing.h"

static const char script[] = "local host_add = ...\n"
                             "local function add(a, b) return a + b end\n"
                             "local function call_host(count)\n"
                             "    local sum = 0\n"
                             "    for _ = 1, count do sum = host_add(sum, 1) end\n"
                             "    return sum\n"
                             "end\n"
                             "return add, call_host, {hp = 0}\n";

enum { ADD = 1, CALL_HOST, UNIT }; // places on the stack

static int host_add(lua_State *lua) {
    lua_pushinteger(lua, luaL_checkinteger(lua, 1) + luaL_checkinteger(lua, 2));
    return 1;
}

static lua_Integer pop_integer(lua_State *lua) {
    lua_Integer value = lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return value;
}

static long long host_to_script(void *lua, int count) {
    lua_Integer sum = 0;
    for (int i = 0; i < count; i++) {
        lua_pushvalue(lua, ADD);
        lua_pushinteger(lua, sum);
        lua_pushinteger(lua, 1);
        if (lua_pcall(lua, 2, 1, 0) != 0) return -1;
        sum = pop_integer(lua);
    }
    return sum;
}

static long long script_to_host(void *lua, int count) {
    lua_pushvalue(lua, CALL_HOST);
    lua_pushinteger(lua, count);
    return lua_pcall(lua, 1, 1, 0) != 0 ? -1 : pop_integer(lua);
}

static long long update_field(void *lua, int count) {
    lua_Integer hp = 0;
    for (int i = 0; i < count; i++) {
        lua_getfield(lua, UNIT, "hp");
        hp = pop_integer(lua);
        lua_pushinteger(lua, hp + 1);
        lua_setfield(lua, UNIT, "hp");
    }
    return hp + 1;
}

static long long make_and_free(void *context, int count) {
    for (int i = 0; i < count; i++) {
        lua_State *lua = luaL_newstate();
        if (lua == NULL) return i;
        luaL_openlibs(lua);
        lua_close(lua);
    }
    return count;
}

int main(void) {
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    if (luaL_loadstring(lua, script) != 0) return EXIT_FAILURE;
    lua_pushcfunction(lua, host_add);
    lua_call(lua, 1, 3);
    measure("host to script", host_to_script, lua, CALLS);
    measure("script to host", script_to_host, lua, CALLS);
    measure("get and set", update_field, lua, CALLS);
    measure("make and free", make_and_free, NULL, STATES);
    lua_close(lua);
    return EXIT_SUCCESS;
}
