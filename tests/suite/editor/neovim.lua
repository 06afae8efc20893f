-- Uses Vox as a person would. The test holds the files that it saves against what they should be.

local function await(what, condition)
    assert(vim.wait(60000, condition, 5), "there never came " .. what)
end

local function line(number)
    return vim.fn.getline(number)
end

local function go_to(word)
    vim.fn.cursor(1, 1)
    assert(vim.fn.search(word) > 0, word)
end

local function errors()
    return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local function ask(method)
    local params = vim.lsp.util.make_position_params(0, "utf-16")
    return vim.lsp.get_clients()[1]:request_sync(method, params, 60000, 0).result
end

vim.cmd.edit("main.vox")
await("an error", function() return #errors() > 0 end)
local mistake = errors()[1]
assert(line(4):sub(mistake.col + 1, mistake.end_col) == "hieght", vim.inspect(mistake))

go_to("hieght")
vim.lsp.buf.code_action({ apply = true })
await("the fix", function() return #errors() == 0 end)

vim.lsp.buf.format({ timeout_ms = 60000 })
assert(vim.startswith(line(4), "    Print"), line(4))

await("a hint", function()
    local hint = vim.lsp.inlay_hint.get({ bufnr = 0 })[1]
    return hint and hint.inlay_hint.label == "closes If true"
end)
await("a colour", function()
    local token = (vim.lsp.semantic_tokens.get_at_pos(0, 3, line(4):find("inches") - 1) or {})[1]
    return token and token.type == "function"
end)

go_to("inches")
assert(ask("textDocument/hover").contents.value:find("Converts feet."))
go_to("height}")
assert(ask("textDocument/completion")[1].label == "height")

go_to("inches")
vim.lsp.buf.rename("in inches")
await("the new name", function() return line(4):find("'in inches'") ~= nil end)

go_to("inches")
vim.lsp.buf.definition()
await("the definition", function() return vim.fn.expand("%:t") == "units.vox" and vim.fn.line(".") == 4 end)

vim.cmd.wall()
