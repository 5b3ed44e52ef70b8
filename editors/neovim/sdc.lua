-- sdc for Neovim 0.11 or later. Copy this file into ~/.config/nvim/plugin/, with sdc on the PATH.
vim.filetype.add({ extension = { sd = "sd" } })

vim.api.nvim_create_autocmd("FileType", {
  pattern = "sd",
  command = [[setlocal commentstring=#\ %s expandtab shiftwidth=2 iskeyword+=39]],
})

-- Words such as param and over are also ordinary names, so they are matched only where they act as keywords.
vim.api.nvim_create_autocmd("Syntax", {
  pattern = "sd",
  callback = function()
    vim.cmd([[
      " Neovim has a syntax of its own for another kind of .sd file.
      syntax clear
      syntax keyword Type wire box channel function positive const let def var set record model rule
      syntax keyword Statement for in break if then else do use as factor print check prove simplify by within and or not
      syntax match Type /\v<(state|effect|dist|point|data|param)\ze\s+\K|<real>/
      syntax match Statement /\v<(minimi[sz]e|return|over|starts)\ze\s+(\k|[([{]|-\S)/
      syntax match Operator /[-+*/%@^;<>=~|⊗∘→]/
      syntax match Number /\v<\d+(\.\d+)?([eE][-+]?\d+)?/
      syntax region String start=/"/ skip=/\\./ end=/"/ oneline
      syntax region String start=/`/ end=/`/
      syntax match Comment /#.*/
    ]])
  end,
})

vim.lsp.config("sdc", { cmd = { "sdc", "lsp" }, filetypes = { "sd" } })
vim.lsp.enable("sdc")
