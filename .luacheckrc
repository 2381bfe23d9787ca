-- What luacheck allows where.
files["editors/vim"] = { globals = { "vim" } }

-- Its unused names are for the statement that scripts/bench-builtins puts in.
files["bench/builtins/harness.lua"] = { ignore = { "211", "241" } }

-- The twins stay as they were when they were measured.
files["bench/json_orders.lua"] = { ignore = { "311/key" } }
files["bench/spectral_norm.lua"] = { ignore = { "431/entry" } }
files["bench/tokenizer.lua"] = { ignore = { "311/text" } }
