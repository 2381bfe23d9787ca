-- Attaches `dog lsp` in Neovim 0.8 and later. Vim ignores this file.
if vim.lsp.start == nil or vim.fn.executable("dog") == 0 then
  return
end

local folder = vim.fn.expand("%:p:h")
local repository = vim.fs.find(".git", { path = folder, upward = true })[1]
vim.lsp.start({
  name = "dog",
  cmd = { "dog", "lsp" },
  root_dir = repository and vim.fs.dirname(repository) or folder,
})
