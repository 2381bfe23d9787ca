-- Attaches `dog lsp` in Neovim. Vim ignores this file.
if vim.fn.executable("dog") == 0 then
  return
end

-- Gives nil outside a repository. In a submodule or a linked work tree, `.git` is a file.
---@param folder string
---@return string?
local function repository_around(folder)
  if vim.fn.getftype(folder .. "/.git") ~= "" then
    return folder
  end
  local parent = vim.fn.fnamemodify(folder, ":h")
  return parent ~= folder and repository_around(parent) or nil
end

local own_folder = vim.fn.expand("%:p:h")
local root = repository_around(own_folder) or own_folder
local server = { name = "dog", cmd = { "dog", "lsp" }, root_dir = root }

if vim.lsp.start then
  vim.lsp.start(server)
else
  -- Neovim 0.7 does not share a workspace's server between buffers by itself.
  local clients = vim.g.dog_clients or {}
  clients[root] = clients[root] or vim.lsp.start_client(server)
  vim.g.dog_clients = clients
  vim.lsp.buf_attach_client(0, clients[root])
end
