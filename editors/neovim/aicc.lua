-- Starts aicc's language server for RON files. For Neovim 0.11 or later: put this file in ~/.config/nvim/plugin/.

vim.lsp.config("aicc", {
  cmd = { "aicc", "lsp" },
  filetypes = { "ron" },
  root_markers = { "schemas", ".git" },
})
vim.lsp.enable("aicc")
