-- Run by neovim.test.ts, after the manual's set-up. It uses the open file as a user would, and prints what it saw.
local function eventually(what, probe)
  local value
  assert(vim.wait(30000, function()
    value = probe()
    return value ~= nil
  end), 'timed out waiting for ' .. what)
  return value
end

local function line(number)
  return vim.fn.getline(number)
end

local function hint(number)
  for _, found in ipairs(vim.lsp.inlay_hint.get({ bufnr = 0 })) do
    if found.inlay_hint.position.line == number - 1 then
      return found.inlay_hint.label
    end
  end
end

local function press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), 'mx', false)
end

local function run()
  local seen = { filetype = vim.bo.filetype }
  seen.hint = eventually('an inlay hint', function()
    return hint(1)
  end)

  press('ggK')
  local window = eventually('the hover', function()
    return vim.b.lsp_floating_preview
  end)
  seen.hover = table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true), '\n')

  vim.ui.select = function(items, options, choose)
    seen.action = options.format_item(items[1])
    choose(items[1])
  end
  local before = line(1)
  press('gra')
  seen.written = eventually('the label', function()
    return line(1) ~= before and line(1) or nil
  end)
  vim.cmd('silent write')

  vim.fn.setline(1, vim.env.BROKEN_LINE)
  seen.diagnostic = eventually('a diagnostic', function()
    local found = vim.diagnostic.get(0, { lnum = 0, severity = vim.diagnostic.severity.ERROR })[1]
    return found and found.message
  end)

  vim.fn.writefile({ '{ "train": 1 }' }, 'marginalia.json')
  seen.projectProblem = eventually('a diagnostic in the project file', function()
    local found = vim.diagnostic.get(vim.fn.bufadd('marginalia.json'))[1]
    return found and found.message
  end)
  return seen
end

vim.schedule(function()
  local ok, result = pcall(run)
  io.stdout:write(vim.json.encode(ok and result or { failure = result }))
  vim.cmd('qall!')
end)
