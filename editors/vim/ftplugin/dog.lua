-- Attaches `dog lsp` in Neovim. Vim ignores this file.
if vim.fn.executable("dog") == 0 then
  return
end

local repository = vim.fn.finddir(".git", ".;")
local root = repository == "" and vim.fn.expand("%:p:h") or vim.fn.fnamemodify(repository, ":p:h:h")
local server = { name = "dog", cmd = { "dog", "lsp" }, root_dir = root }

if vim.lsp.start then
  vim.lsp.start(server)
else
  -- Neovim 0.7 does not share a server between buffers by itself.
  vim.g.dog_client = vim.g.dog_client or vim.lsp.start_client(server)
  vim.lsp.buf_attach_client(0, vim.g.dog_client)
end
