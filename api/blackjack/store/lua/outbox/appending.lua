-- Adds an entry to a book's outbox, naming the one before. `head` and `previous` are as the link has them.
local function append_to_outbox(link, outbox, head, previous, token, ledger_seq, news)
  local number = string.format('%d', head + 1)
  write('XADD', outbox, number .. '-0', 't', token, 'p', previous, 'l', ledger_seq, 'e', news)
  write('HSET', link, 'head', number, 'token', token)
end

-- An archiver stops asking a quiet book for news, and says so in its link.
local function wake_archiver(link, outbox)
  write('HDEL', link, 'asleep')
  write('PUBLISH', outbox, '')
end
