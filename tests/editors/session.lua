-- Opens the model, applies the fix that the server offers, and saves. Prints what was underlined.
vim.lsp.enable("prunelint")
vim.cmd.edit(arg[1])

local function wait_for(count)
  local function has_count()
    return #vim.diagnostic.get(0) == count
  end
  assert(vim.wait(60000, has_count), "there never were " .. count .. " diagnostics")
end

wait_for(1)
local found = vim.diagnostic.get(0)[1]
local underlined = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})
io.write(found.code, ": ", underlined[1])

vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return vim.startswith(action.title, "Unsafe")
  end,
})
wait_for(0)
vim.cmd.write()
