-- Edits a project from `aicc init` through Neovim's own client, once for each way of counting columns.
-- editors/test.sh runs it in that project, with aicc.lua installed as the manual says.

local TREE, SCHEMA = "trees/守卫 一.ron", "schemas/哨 兵.ron"

---@param what string
---@param expected any
---@param look fun(): any
local function expect(what, expected, look)
  local is_so = vim.wait(60000, function()
    return vim.deep_equal(look(), expected)
  end, 20)
  assert(is_so, ("%s: expected %s, found %s"):format(what, vim.inspect(expected), vim.inspect(look())))
end

---Puts the cursor on the first `text` in the buffer.
---@param text string
local function go_to(text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search("\\V" .. text, "c") > 0, text)
end

---@param old string
---@param new string
local function replace(old, new)
  go_to(old)
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  vim.api.nvim_buf_set_text(0, row - 1, column, row - 1, column + #old, { new })
end

---The texts that are underlined in a buffer.
---@param buffer integer
---@return fun(): string[]
local function underlined(buffer)
  return function()
    return vim.tbl_map(function(it)
      return vim.api.nvim_buf_get_text(buffer, it.lnum, it.col, it.end_lnum, it.end_col, {})[1]
    end, vim.diagnostic.get(buffer))
  end
end

---@param text string
---@return fun(): boolean
local function is_in_a_window(text)
  return function()
    return vim.iter(vim.api.nvim_list_wins()):any(function(window)
      local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, false)
      return table.concat(lines, "\n"):find(text, 1, true) ~= nil
    end)
  end
end

---Accepts the offer with this label at the cursor.
---@param client vim.lsp.Client
---@param label string
local function complete(client, label)
  local position = vim.lsp.util.make_position_params(0, client.offset_encoding)
  local offers = assert(client:request_sync("textDocument/completion", position, 60000, 0)).result
  local offer = vim.iter(offers):find(function(it)
    return it.label == label
  end)
  vim.lsp.util.apply_text_edits({ assert(offer, label).textEdit }, vim.fn.bufnr(), client.offset_encoding)
end

---@param encoding string
local function play(encoding)
  local schema = {
    "Schema(",
    "    blackboard: { /* 😀 */ 生命: Float },",
    "    actions: {",
    "        /// Läuft weg. 🏃",
    "        /* é😀 */ 逃跑: (),",
    "    },",
    ")",
  }
  vim.fn.writefile(schema, SCHEMA)
  local line = '/* 😀 */ Tree(schema: "哨 兵", root:Sequence([逃跑, If("生命 > 1 && 生 < 9"), Wiat(1)]))'
  vim.fn.writefile({ "\u{FEFF}" .. line .. "\r" }, TREE)

  vim.lsp.config("aicc", { capabilities = { general = { positionEncodings = { encoding } } } })
  vim.cmd.edit(vim.fn.fnameescape(TREE))
  local tree = vim.fn.bufnr()
  expect("diagnostics", { "生", "Wiat" }, underlined(tree))
  local client = vim.lsp.get_clients({ name = "aicc", bufnr = tree })[1]
  assert(client.offset_encoding == encoding, client.offset_encoding)

  go_to(" < 9")
  complete(client, "生命")
  expect("completion", { "Wiat" }, underlined(tree))

  go_to("Wiat")
  vim.lsp.buf.code_action({ apply = true })
  expect("quick fix", {}, underlined(tree))

  go_to("逃跑")
  vim.lsp.buf.hover()
  expect("hover", true, is_in_a_window("Läuft weg. 🏃"))

  vim.lsp.buf.definition()
  expect("definition", { SCHEMA, "逃跑" }, function()
    return { vim.fn.expand("%:."), vim.fn.getline("."):sub(vim.fn.col(".")):match("^[^:]*") }
  end)
  replace("逃跑", "躲藏")
  expect("an unsaved edit to the schema", { "逃跑" }, underlined(tree))
  vim.cmd("bwipeout!")
  expect("that edit dropped", {}, underlined(tree))
  vim.fn.writefile({ "Schema(blackboard: { 生命: Float })" }, SCHEMA)
  expect("a change on disk", { "逃跑" }, underlined(tree))
  vim.fn.writefile(schema, SCHEMA)
  expect("that change undone", {}, underlined(tree))

  vim.cmd.buffer(tree)
  vim.lsp.buf.format({ timeout_ms = 60000 })
  vim.cmd("silent write")
  for _, command in ipairs({ { "aicc", "fmt", "--check", TREE }, { "aicc", "check", TREE } }) do
    local ran = vim.system(command):wait()
    assert(ran.code == 0, ran.stdout)
  end

  local names ---@type string[]?
  vim.lsp.buf.document_symbol({
    on_list = function(list)
      names = vim.tbl_map(function(item)
        return item.text:match("^%[%a+%] (%S+)")
      end, list.items)
    end,
  })
  expect("outline", { "root", "Sequence", "逃跑", "If", "Wait" }, function()
    return names
  end)

  vim.cmd("silent %bwipeout!")
  client:stop()
  expect("shutdown", {}, vim.lsp.get_clients)
  print("Neovim, " .. encoding .. ": ok\n")
end

local is_ok, failure = pcall(vim.tbl_map, play, { "utf-16", "utf-8", "utf-32" })
if not is_ok then
  print(failure .. "\n")
end
vim.cmd(is_ok and "qall!" or "cquit!")
