-- Adds an entry to a book's outbox. `head` and `previous` are the last entry's number and token.
local function append_to_outbox(write, link, outbox, head, previous, token, ledger_seq, content)
  local number = string.format('%d', head + 1)
  write('XADD', outbox, number .. '-0', 't', token, 'p', previous, 'l', ledger_seq, 'e', content)
  write('HSET', link, 'head', number, 'token', token)
end

-- The archiver stops polling a quiet book, and sets `asleep` in its link to ask for this notice.
local function wake_archiver(write, link, outbox)
  write('HDEL', link, 'asleep')
  write('PUBLISH', outbox, '')
end
