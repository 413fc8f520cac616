openapi: 3.1.0
info:
  description: |
    Casino blackjack, and a social table where the bank passes from player to player.

    - **Callers.** Your server uses its secret key, and plays on someone's behalf by naming them in `Player-Id`.
      An app uses a player token, which expires. Test and live data are separate worlds.
    - **Money** is an integer count of units. The built-in rule sets count 100 to a chip.
    - **Cards** are rank then suit: `AS`, `TD`, `9C`. A card hidden from you is `null`.
    - **Bodies** are JSON of up to 64 KiB, whatever the `Content-Type`. No body means `{}`, and `null` for an
      optional field means that it is absent. Unknown and repeated fields are refused, and so is nesting more
      than 32 levels deep. `1000.0` is a whole number, but `"1000"` is not.
    - **Retries.** Send an `Idempotency-Key` with every POST and PATCH. After a 503 or a lost connection, send
      the same request with the same key: it takes effect once.
    - **Rate limits** apply to each player across all their tokens, and not to keys. They count requests a minute,
      open requests and streams, new tables, changes of seat, rounds opened without playing, and the bytes stored
      each UTC day to recognise retries. A request over a limit returns 429 `rate_limited` with `Retry-After`. A
      long poll counts as open for its whole `wait`, even if its client has gone. Some routes list further limits.
    - **A client needs no rule.** `you.actions` is exactly what would be accepted, and `events` what to animate.
    - **Responses may gain** fields, enum values and event types.

    **A first round.** Create a round with `{"amount": 1000, "deal": true}`. While its `you.actions` is not empty,
    send `insure` or `act`. Every answer is the whole round.

    Every error is a `Problem` with a stable `code`. Each operation lists the codes that it can give. Only a
    request that is not valid HTTP, or whose URL or headers are too long, gets an HTML page from the web server.
    The request line and each header may have 8,190 bytes, and a request may have 100 headers.

    If several errors apply, you get the first of these: bad credentials, a malformed body, a reused idempotency
    key, `not_found`, `not_seated`, `stale_turn`, `wrong_phase`, `not_your_turn`, `action_not_allowed`, a bet
    outside the rule set's limits, `insufficient_funds`, `loss_limit`, `balance_limit`, `bank_cannot_cover`.
  title: blackjack-service
  version: 1.2.0
servers:
- {url: /}
security:
- {key: []}
- {token: []}
tags:
- name: rounds
  description: 'The five verbs: create a round, bet, deal, insure and act. Each answers with the round as you see
    it.'
- name: tables
  description: Shared tables. Their rounds are played with the same five verbs.
- name: players
  description: Players are your own ids. They exist from first use, and in test mode start with 100000 `PLAY` units.
- name: money
  description: Money is whole units. Every movement of it is in a double-entry ledger.
- name: adjustments
  description: Compensate a player after a round. The house pays, and the round stays as it was.
- name: free_bets
  description: Give a player free bets. They keep what the bets win, and never get the stakes.
- name: wallets
  description: 'Play from your own wallet. Its currency has no balance here: each stake is a `debit` that you are
    sent.'
- name: history
  description: |-
    Questions about all play so far. They need the archive, and may trail play by a second or two.

    They return 503 while the archive is down, over a minute behind or still copying earlier history. A sum over
    very many large bets can exceed 2^53, which JavaScript rounds.
- name: reports
  description: Reports for finance, by the periods of any time zone. They need the archive, and agree with the ledger.
- name: feed
  description: All that happens in your book, in one order, with who did it. It needs the archive.
- name: webhooks
  description: Have the feed sent to you, signed and in order. They need the archive.
- name: keys
  description: Give each person and program a key of its own. A key manages only those of its own operator and mode.
- name: console
  description: Sign your staff in to the console at `/console`, from your own single sign-on.
- name: games
  description: 'Games: what a lobby shows. Each has rules that can change while people play, under an id that does
    not.'
- name: tournaments
  description: 'Tournaments: everyone gets the same chips and the same number of solo rounds, and the most chips
    wins.'
- name: rulesets
  description: 'Rule sets: the built-in `classic` and `friends`, and any of your own.'
- name: maintenance
  description: Pause all play. Test mode and live mode are paused separately.
- name: status
  description: How the service is doing for you. Test mode and live mode each have their own status.
- name: odds
  description: The exact house edge of any rule set, and the true value of each move.
- name: sandbox
  description: In test mode, choose the cards and the clock, to reach any situation on purpose.
- name: play
  description: The browser table, the JavaScript client, and guests' tokens for trying them. None needs a key.
- name: docs
  description: This contract as a page, where you can try each route. It needs no key.
- name: service
  description: Health checks, and this contract. None needs a key.
paths:
  /v1/rounds:
    post:
      operationId: create_round
      tags: [rounds]
      summary: Create a round
      description: It can bet and deal too, and then all of it happens or none. At a table that is already taking
        bets, it joins that round and answers 200, and its `metadata` is ignored. A player may have 20 open solo
        rounds, but only one on each shoe that has a `cut_card`. They may have 64 such shoes. A 65th replaces one
        that has not been dealt from for 30 days, so that nobody can get rid of a poor shoe by starting others.
        Passing any of these limits returns `too_many_open_rounds`. Takes a player's token, or the operator's key
        with `Player-Id`. A key needs the scope `play`.
      security:
      - {key: [play]}
      - {token: []}
      parameters:
      - {$ref: '#/components/parameters/Player-Id'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/CreateRoundRequest'}
            example: {amount: 1000, deal: true}
      responses:
        '201':
          description: Created
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Round'}
              examples:
                example: {$ref: '#/components/examples/Round'}
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Round'}
              examples:
                example: {$ref: '#/components/examples/Round'}
        '400': {$ref: '#/components/responses/MalformedRequestOrPlayerRequired'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: |
            - `wrong_phase`: The round is in another phase.
            - `stale_turn`: That turn has passed.
            - `action_not_allowed`: The rules do not allow that action.
            - `no_bets`: There is no bet to deal to.
            - `nothing_to_repeat`: There are no earlier bets to repeat.
            - `insufficient_funds`: The wallet does not hold enough.
            - `loss_limit`: The stake would pass the player's loss limit.
            - `balance_limit`: The wallet would hold too much.
            - `too_many_open_rounds`: The player has too many open rounds.
            - `wallet_refused`: The operator's wallet refused the stake.
            - `ruleset_archived`: The rule set is archived.
            - `player_suspended`: The player is suspended.
            - `player_erasing`: The player is being erased.
            - `paused`: Play is paused for maintenance.
            - `game_disabled`: The game is disabled.
            - `game_changed`: The game's rules have changed.
            - `no_free_bets_left`: The grant has no free bet left.
            - `tournament_not_started`: The tournament has not started.
            - `tournament_ended`: The tournament has ended.
            - `not_entered`: The player has not joined the tournament.
            - `disqualified`: The entrant is disqualified.
            - `no_rounds_left`: The entry has no rounds left.
            - `seed_changed`: The server seed has changed.
            - `table_closed`: The table is closed.
            - `not_seated`: The player has no seat at the table.
            - `not_enough_players`: The table lacks a banker or a player.
            - `bank_cannot_cover`: The bank cannot cover the bet.
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:wrong_phase
                title: The round is in another phase
                status: 409
                code: wrong_phase
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: list_rounds
      tags: [rounds]
      summary: List rounds
      description: A player gets their own, or a table's. `since` and `until` go by `created_at`. To export by the
        hour, use `ended_since` and `ended_until`, which miss no round that spans it. A key needs the scope `read`,
        or `play` with `Player-Id`.
      security:
      - {key: [read]}
      - {token: []}
      parameters:
      - in: query
        name: since
        description: A UTC day or an RFC 3339 time, included.
        schema: {type: string}
        required: false
      - in: query
        name: until
        description: A UTC day or an RFC 3339 time, included.
        schema: {type: string}
        required: false
      - in: query
        name: limit
        description: How many at most. 50 by default.
        schema: {type: integer, minimum: 1, maximum: 200}
        required: false
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, maxLength: 200}
        required: false
      - in: query
        name: status
        description: '`open` is how an app finds what to resume.'
        schema: {type: string, enum: [open, ended]}
        required: false
      - in: query
        name: player
        description: Only this player's rounds.
        schema:
          type: string
          pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,127}$
        required: false
      - in: query
        name: table
        description: Only this table's rounds.
        schema: {type: string, maxLength: 100}
        required: false
      - in: query
        name: ruleset
        description: Only rounds under this rule set.
        schema: {type: string, pattern: '^[a-z0-9_-]{1,64}(\.[0-9a-f]{12})?$'}
        required: false
      - in: query
        name: game
        description: Only rounds of this game.
        schema: {type: string, pattern: '^[a-z0-9_-]{1,64}$'}
        required: false
      - in: query
        name: currency
        description: Only rounds in this currency.
        schema: {type: string, pattern: '^[A-Z0-9_]{2,12}$'}
        required: false
      - in: query
        name: tournament
        description: Only this tournament's rounds. Without it, `min_stake` and `min_win` leave out all chips.
        schema: {type: string, pattern: '^[a-z0-9_-]{1,64}$'}
        required: false
      - in: query
        name: ended_since
        description: Only rounds that ended at or after this UTC day or RFC 3339 time.
        schema: {type: string}
        required: false
      - in: query
        name: ended_until
        description: Only rounds that ended at or before this UTC day or RFC 3339 time.
        schema: {type: string}
        required: false
      - in: query
        name: end_reason
        description: Only rounds that ended in this way.
        schema:
          type: string
          enum: [played, banker_quit, no_bets, expired, banker_left, operator, restarted]
        required: false
      - in: query
        name: min_stake
        description: Only ended rounds in which one player staked at least this many units, on hands, side bets
          and insurance together. With `player`, it must be that player.
        schema:
          type: integer
          minimum: 1
          maximum: 10000000000000
          format: int64
        required: false
      - in: query
        name: min_win
        description: Only ended rounds in which one player's `net` was at least this many units. A banker counts.
          With `player` or `min_stake`, it must be the same player.
        schema:
          type: integer
          minimum: 1
          maximum: 10000000000000
          format: int64
        required: false
      - in: query
        name: metadata_key
        description: Only rounds whose `metadata` has this key, with `metadata_value`.
        schema: {type: string, maxLength: 40}
        required: false
      - in: query
        name: metadata_value
        description: The whole value of `metadata_key`. Case matters.
        schema: {type: string, maxLength: 500}
        required: false
      - {$ref: '#/components/parameters/Player-Id'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/RoundList'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/rounds/{id}/bet:
    post:
      operationId: bet
      tags: [rounds]
      summary: Bet
      description: Replaces all your bets, so it also raises, lowers and clears them. The stake leaves your balance
        now. If you had already asked for the deal, you must ask again. After 1,000 moves before the deal, you can
        only ask for the deal. Leaving the table counts as a move. Once 50 players have been in a round, a newcomer
        must wait for the next one. Takes a player's token, or the operator's key with `Player-Id`. A key needs
        the scope `play`.
      security:
      - {key: [play]}
      - {token: []}
      parameters:
      - {$ref: '#/components/parameters/RoundId'}
      - {$ref: '#/components/parameters/Player-Id'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/BetRequest'}
            example: {amount: 1000}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Round'}
              examples:
                example: {$ref: '#/components/examples/Round'}
        '400': {$ref: '#/components/responses/MalformedRequestOrPlayerRequired'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: |
            - `wrong_phase`: The round is in another phase.
            - `stale_turn`: That turn has passed.
            - `action_not_allowed`: The rules do not allow that action.
            - `nothing_to_repeat`: There are no earlier bets to repeat.
            - `insufficient_funds`: The wallet does not hold enough.
            - `loss_limit`: The stake would pass the player's loss limit.
            - `balance_limit`: The wallet would hold too much.
            - `wallet_refused`: The operator's wallet refused the stake.
            - `player_suspended`: The player is suspended.
            - `player_erasing`: The player is being erased.
            - `not_seated`: The player has no seat at the table.
            - `bank_cannot_cover`: The bank cannot cover the bet.
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:wrong_phase
                title: The round is in another phase
                status: 409
                code: wrong_phase
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/rounds/{id}/deal:
    post:
      operationId: deal
      tags: [rounds]
      summary: Deal
      description: At a table it says that you are ready, and the cards come when everyone is. A deal can settle
        at once. The round does not wait for a player who sat down after it opened, though that player may bet.
        Takes a player's token, or the operator's key with `Player-Id`. A key needs the scope `play`.
      security:
      - {key: [play]}
      - {token: []}
      parameters:
      - {$ref: '#/components/parameters/RoundId'}
      - {$ref: '#/components/parameters/Player-Id'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/DealRequest'}
            example: {client_seed: lucky-7}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Round'}
              examples:
                example: {$ref: '#/components/examples/Round'}
        '400': {$ref: '#/components/responses/MalformedRequestOrPlayerRequired'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: |
            - `wrong_phase`: The round is in another phase.
            - `stale_turn`: That turn has passed.
            - `action_not_allowed`: The rules do not allow that action.
            - `no_bets`: There is no bet to deal to.
            - `player_suspended`: The player is suspended.
            - `player_erasing`: The player is being erased.
            - `not_seated`: The player has no seat at the table.
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:wrong_phase
                title: The round is in another phase
                status: 409
                code: wrong_phase
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/rounds/{id}/insure:
    post:
      operationId: insure
      tags: [rounds]
      summary: Take or decline insurance
      description: Only when the dealer shows an ace, and `you.actions` says `insure`. Even money is taken here
        too. Takes a player's token, or the operator's key with `Player-Id`. A key needs the scope `play`.
      security:
      - {key: [play]}
      - {token: []}
      parameters:
      - {$ref: '#/components/parameters/RoundId'}
      - {$ref: '#/components/parameters/Player-Id'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/InsureRequest'}
            example: {accept: false}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Round'}
              examples:
                example: {$ref: '#/components/examples/Round'}
        '400': {$ref: '#/components/responses/MalformedRequestOrPlayerRequired'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: |
            - `wrong_phase`: The round is in another phase.
            - `not_your_turn`: It is someone else's turn.
            - `stale_turn`: That turn has passed.
            - `action_not_allowed`: The rules do not allow that action.
            - `insufficient_funds`: The wallet does not hold enough.
            - `loss_limit`: The stake would pass the player's loss limit.
            - `wallet_refused`: The operator's wallet refused the stake.
            - `player_erasing`: The player is being erased.
            - `not_seated`: The player has no seat at the table.
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:wrong_phase
                title: The round is in another phase
                status: 409
                code: wrong_phase
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/rounds/{id}/act:
    post:
      operationId: act
      tags: [rounds]
      summary: Play the hand in turn
      description: A banker hits and stands with it too. Takes a player's token, or the operator's key with `Player-Id`.
        A key needs the scope `play`.
      security:
      - {key: [play]}
      - {token: []}
      parameters:
      - {$ref: '#/components/parameters/RoundId'}
      - {$ref: '#/components/parameters/Player-Id'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ActRequest'}
            example: {action: stand}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Round'}
              examples:
                example: {$ref: '#/components/examples/Round'}
        '400': {$ref: '#/components/responses/MalformedRequestOrPlayerRequired'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: |
            - `wrong_phase`: The round is in another phase.
            - `not_your_turn`: It is someone else's turn.
            - `stale_turn`: That turn has passed.
            - `action_not_allowed`: The rules do not allow that action.
            - `insufficient_funds`: The wallet does not hold enough.
            - `loss_limit`: The stake would pass the player's loss limit.
            - `wallet_refused`: The operator's wallet refused the stake.
            - `player_erasing`: The player is being erased.
            - `not_seated`: The player has no seat at the table.
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:wrong_phase
                title: The round is in another phase
                status: 409
                code: wrong_phase
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/rounds/{id}:
    get:
      operationId: get_round
      tags: [rounds]
      summary: Read a round
      description: A key needs the scope `read`, or `play` with `Player-Id`.
      security:
      - {key: [read]}
      - {token: []}
      parameters:
      - {$ref: '#/components/parameters/RoundId'}
      - {$ref: '#/components/parameters/Player-Id'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Round'}
              examples:
                example: {$ref: '#/components/examples/Round'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/rounds/{id}/events:
    get:
      operationId: list_round_events
      tags: [rounds]
      summary: List a round's events
      description: Each shows what you could see when it happened. A key needs the scope `read`, or `play` with
        `Player-Id`.
      security:
      - {key: [read]}
      - {token: []}
      parameters:
      - {$ref: '#/components/parameters/RoundId'}
      - in: query
        name: after
        description: Only what has a higher `seq`. 0 by default.
        schema:
          type: integer
          minimum: 0
          maximum: 9007199254740991
          format: int64
        required: false
      - {$ref: '#/components/parameters/Player-Id'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/EventList'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/rounds/{id}/verification:
    get:
      operationId: verify_round
      tags: [rounds]
      summary: Check a round's fairness
      description: This is the check of `blackjack verify`, on the round and all its events. It is for your own
        staff. A player who does not trust the service should run the command. Takes the operator's key, without
        `Player-Id`. A key needs the scope `read`.
      security:
      - {key: [read]}
      parameters:
      - {$ref: '#/components/parameters/RoundId'}
      - in: query
        name: server_seed_hash
        description: The hash that the player noted before the round.
        schema: {type: string, pattern: '^[0-9a-f]{64}$'}
        required: false
      - in: query
        name: client_seed
        description: The seed that the player gave.
        schema: {type: string, pattern: '^[A-Za-z0-9_-]{1,64}$'}
        required: false
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Verification'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/rounds/{id}/finish:
    post:
      operationId: finish_round
      tags: [rounds]
      summary: Play an open round out as timeouts
      description: Insurance is declined and every hand stands. Nobody is counted as having quit or gone away. Takes
        the operator's key, without `Player-Id`. A key needs the scope `support` or `manage`.
      security:
      - {key: [support]}
      - {key: [manage]}
      parameters:
      - {$ref: '#/components/parameters/RoundId'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Round'}
              examples:
                example: {$ref: '#/components/examples/Round'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: '`wrong_phase`: The round is in another phase.'
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:wrong_phase
                title: The round is in another phase
                status: 409
                code: wrong_phase
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/rounds/{id}/void:
    post:
      operationId: void_round
      tags: [rounds]
      summary: Void an open round
      description: Every stake comes back. Takes the operator's key, without `Player-Id`. A key needs the scope
        `support` or `manage`.
      security:
      - {key: [support]}
      - {key: [manage]}
      parameters:
      - {$ref: '#/components/parameters/RoundId'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/VoidRequest'}
            example: {reason: Opened by mistake}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Round'}
              examples:
                example: {$ref: '#/components/examples/Round'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: '`wrong_phase`: The round is in another phase.'
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:wrong_phase
                title: The round is in another phase
                status: 409
                code: wrong_phase
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tables:
    post:
      operationId: create_table
      tags: [tables]
      summary: Create a table
      description: It seats nobody. In live mode a player needs a token with `games`, and can create only a `private`
        table of a game that players bank, choosing its `name` and `seats`. Any other setting is a 403. Such a table
        closes after 30 days without use. A key needs the scope `play`.
      security:
      - {key: [play]}
      - {token: []}
      parameters:
      - {$ref: '#/components/parameters/Player-Id'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/CreateTableRequest'}
            example: {name: Friday night, seats: 4}
      responses:
        '201':
          description: Created
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Table'}
              examples:
                example: {$ref: '#/components/examples/Table'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: |
            - `ruleset_archived`: The rule set is archived.
            - `player_suspended`: The player is suspended.
            - `player_erasing`: The player is being erased.
            - `game_disabled`: The game is disabled.
            - `game_changed`: The game's rules have changed.
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:ruleset_archived
                title: The rule set is archived
                status: 409
                code: ruleset_archived
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: list_tables
      tags: [tables]
      summary: List tables
      description: A player gets the open ones that are listed or that they sit at. The operator gets them all.
        A key needs the scope `read`, or `play` with `Player-Id`.
      security:
      - {key: [read]}
      - {token: []}
      parameters:
      - in: query
        name: limit
        description: How many at most. 50 by default.
        schema: {type: integer, minimum: 1, maximum: 200}
        required: false
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, maxLength: 200}
        required: false
      - in: query
        name: status
        description: Only open tables, or closed ones.
        schema: {type: string, enum: [open, closed]}
        required: false
      - in: query
        name: game
        description: Only tables of this game.
        schema: {type: string, pattern: '^[a-z0-9_-]{1,64}$'}
        required: false
      - in: query
        name: ruleset
        description: Only tables under this rule set.
        schema: {type: string, pattern: '^[a-z0-9_-]{1,64}(\.[0-9a-f]{12})?$'}
        required: false
      - in: query
        name: currency
        description: Only tables that play for this currency.
        schema: {type: string, pattern: '^[A-Z0-9_]{2,12}$'}
        required: false
      - in: query
        name: listed
        description: Only listed tables, or unlisted ones.
        schema: {type: boolean}
        required: false
      - in: query
        name: has_seat
        description: Only tables with a free seat, or without one. One with `overflow` always has.
        schema: {type: boolean}
        required: false
      - in: query
        name: mine
        description: Only tables that you sit at, or that you do not.
        schema: {type: boolean}
        required: false
      - in: query
        name: player
        description: Only tables that this player sits at. Only the operator may send it.
        schema:
          type: string
          pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,127}$
        required: false
      - {$ref: '#/components/parameters/Player-Id'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TableList'}
        '400': {$ref: '#/components/responses/MalformedRequestOrPlayerRequired'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tables/{id}:
    get:
      operationId: get_table
      tags: [tables]
      summary: Read a table
      description: A key needs the scope `read`, or `play` with `Player-Id`.
      security:
      - {key: [read]}
      - {token: []}
      parameters:
      - {$ref: '#/components/parameters/TableId'}
      - {$ref: '#/components/parameters/Player-Id'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Table'}
              examples:
                example: {$ref: '#/components/examples/Table'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    patch:
      operationId: update_table
      tags: [tables]
      summary: Change a table
      description: The change applies at once between rounds. During a round it waits for the end, in `next_settings`.
        The table's overflow tables change with it, and cannot be changed by themselves. Players get the event `table.updated`
        when the change applies. Takes the operator's key, without `Player-Id`. A key needs the scope `manage`.
      security:
      - {key: [manage]}
      parameters:
      - {$ref: '#/components/parameters/TableId'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/UpdateTableRequest'}
            example: {name: Fast table, turn_seconds: 10}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Table'}
              examples:
                example: {$ref: '#/components/examples/Table'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: |
            - `action_not_allowed`: The rules do not allow that action.
            - `table_closed`: The table is closed.
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:action_not_allowed
                title: The rules do not allow that action
                status: 409
                code: action_not_allowed
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tables/join:
    post:
      operationId: join_table_by_code
      tags: [tables]
      summary: Sit down at a private table
      description: From then on you can read it, and join it again, by its `id`. A wrong code is a 404, and after
        20 of them in an hour every code is a 429. Takes a player's token, or the operator's key with `Player-Id`.
        A key needs the scope `play`.
      security:
      - {key: [play]}
      - {token: []}
      parameters:
      - {$ref: '#/components/parameters/Player-Id'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/JoinByCodeRequest'}
            example: {code: K7MP-3XWD, display_name: Ann, bank_limit: 50000}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Table'}
              examples:
                example: {$ref: '#/components/examples/Table'}
        '400': {$ref: '#/components/responses/MalformedRequestOrPlayerRequired'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: |
            - `wrong_phase`: The round is in another phase.
            - `ruleset_archived`: The rule set is archived.
            - `player_suspended`: The player is suspended.
            - `player_erasing`: The player is being erased.
            - `game_disabled`: The game is disabled.
            - `table_full`: The table is full.
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:wrong_phase
                title: The round is in another phase
                status: 409
                code: wrong_phase
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tables/{id}/invite:
    post:
      operationId: replace_invite_code
      tags: [tables]
      summary: Replace a private table's code
      description: For the operator and the table's creator. The old code stops working, and those it let in stay.
        A key needs the scope `manage`, or `play` with `Player-Id`.
      security:
      - {key: [manage]}
      - {token: []}
      parameters:
      - {$ref: '#/components/parameters/TableId'}
      - {$ref: '#/components/parameters/Player-Id'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Table'}
              examples:
                example: {$ref: '#/components/examples/Table'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: |
            - `action_not_allowed`: The rules do not allow that action.
            - `player_erasing`: The player is being erased.
            - `table_closed`: The table is closed.
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:action_not_allowed
                title: The rules do not allow that action
                status: 409
                code: action_not_allowed
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tables/{id}/join:
    post:
      operationId: join_table
      tags: [tables]
      summary: Sit down
      description: You get the lowest free seat, or a bot's seat if the table is full. If you are seated already,
        you stay put and are no longer away or leaving. New values apply from the next round. A table with `overflow`
        may seat you at one of its overflow tables, so use the `id` in the response. It chooses the table with the
        most people that has room, and the oldest of equals. You can have only one seat among those tables. It returns
        `table_full` only once it has 10,000 overflow tables. An overflow table that you join by its own id can
        be full. Takes a player's token, or the operator's key with `Player-Id`. A key needs the scope `play`.
      security:
      - {key: [play]}
      - {token: []}
      parameters:
      - {$ref: '#/components/parameters/TableId'}
      - {$ref: '#/components/parameters/Player-Id'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/JoinRequest'}
            example: {display_name: Ann, bank_limit: 50000}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Table'}
              examples:
                example: {$ref: '#/components/examples/Table'}
        '400': {$ref: '#/components/responses/MalformedRequestOrPlayerRequired'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: |
            - `wrong_phase`: The round is in another phase.
            - `ruleset_archived`: The rule set is archived.
            - `player_suspended`: The player is suspended.
            - `player_erasing`: The player is being erased.
            - `game_disabled`: The game is disabled.
            - `table_full`: The table is full.
            - `table_closed`: The table is closed.
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:wrong_phase
                title: The round is in another phase
                status: 409
                code: wrong_phase
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tables/{id}/bots:
    post:
      operationId: seat_bot
      tags: [tables]
      summary: Seat a bot
      description: For the operator, and in test mode for anyone seated. It bets, plays the rule set's strategy
        chart and banks by itself, and leaves when it cannot pay or no person is left. In live mode it sits where
        players bank only if the rule set has neither `banker_decides` nor `cut_card` and no bet favours the player.
        There it bets the minimum, and it leaves if the game's rules stop meeting those conditions. It sits at exactly
        this table, never at an overflow table, and replaces nobody. Naming a bot that is already seated changes
        the fields that you send. One player can be a bot at several tables, and meanwhile their own moves return
        403. A player with a seat or an open round of their own gets `player_in_play`. If the bank cannot cover
        its bet, it bets less or sits the round out. It also sits out if its external wallet does not answer. It
        leaves if its bet is refused for funds, a loss limit or a suspension, or if no person joins its empty table
        within a minute. The first bot under a rule set can take a few seconds to seat, while the chart is worked
        out. A key needs the scope `play`.
      security:
      - {key: [play]}
      - {token: []}
      parameters:
      - {$ref: '#/components/parameters/TableId'}
      - {$ref: '#/components/parameters/Player-Id'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/BotRequest'}
            example: {display_name: Robin, amount: 500}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Table'}
              examples:
                example: {$ref: '#/components/examples/Table'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: |
            - `action_not_allowed`: The rules do not allow that action.
            - `player_suspended`: The player is suspended.
            - `player_in_play`: The player has a seat, an open round or a wallet call pending.
            - `player_erasing`: The player is being erased.
            - `game_disabled`: The game is disabled.
            - `table_full`: The table is full.
            - `table_closed`: The table is closed.
            - `not_seated`: The player has no seat at the table.
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:action_not_allowed
                title: The rules do not allow that action
                status: 409
                code: action_not_allowed
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tables/{id}/leave:
    post:
      operationId: leave_table
      tags: [tables]
      summary: Get up
      description: 'With no stake in a dealt round you leave at once, and any bets come back. Otherwise `now` is
        quitting: a player forfeits their hands, and a banker pays every hand as a winner. Show `you.net_if_quit`
        first. Send `round` and `min_net`, so that a late request cannot quit a later round, or quit at a worse
        price. Takes a player''s token, or the operator''s key with `Player-Id`. A key needs the scope `play`.'
      security:
      - {key: [play]}
      - {token: []}
      parameters:
      - {$ref: '#/components/parameters/TableId'}
      - {$ref: '#/components/parameters/Player-Id'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/LeaveRequest'}
            example: {when: after_round}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Table'}
              examples:
                example: {$ref: '#/components/examples/Table'}
        '400': {$ref: '#/components/responses/MalformedRequestOrPlayerRequired'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: |
            - `player_erasing`: The player is being erased.
            - `not_seated`: The player has no seat at the table.
            - `price_changed`: Quitting could now cost more than was agreed.
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:player_erasing
                title: The player is being erased
                status: 409
                code: player_erasing
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tables/{id}/kick:
    post:
      operationId: kick_player
      tags: [tables]
      summary: Kick a player, or ban them
      description: It costs them no penalty. Undealt bets come back. In a dealt round their decisions are made as
        `finish` would make them, and the seat goes when it ends. It reaches them at any table of the same group.
        A ban also ends their streams and long polls, but they can still read the rounds that they played. One player
        can be banned from 100 open tables. Past that you get `too_many_bans`, so suspend them instead. Takes the
        operator's key, without `Player-Id`. A key needs the scope `support` or `manage`.
      security:
      - {key: [support]}
      - {key: [manage]}
      parameters:
      - {$ref: '#/components/parameters/TableId'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/KickRequest'}
            example: {player: bob, ban: true}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Table'}
              examples:
                example: {$ref: '#/components/examples/Table'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: |
            - `player_erasing`: The player is being erased.
            - `not_seated`: The player has no seat at the table.
            - `too_many_bans`: The player is banned from too many tables.
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:player_erasing
                title: The player is being erased
                status: 409
                code: player_erasing
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tables/{id}/close:
    post:
      operationId: close_table
      tags: [tables]
      summary: Close a table
      description: From now on nobody can join it or open a round. When any open round has ended, everyone is unseated
        and `status` becomes `closed`. The table's overflow tables close with it. Takes the operator's key, without
        `Player-Id`. A key needs the scope `manage`.
      security:
      - {key: [manage]}
      parameters:
      - {$ref: '#/components/parameters/TableId'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Table'}
              examples:
                example: {$ref: '#/components/examples/Table'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tables/{id}/events:
    get:
      operationId: poll_table
      tags: [tables]
      summary: Follow a table by long poll
      description: Send the `seq` of the last event that you have as `after`. A key needs the scope `read`, or `play`
        with `Player-Id`.
      security:
      - {key: [read]}
      - {token: []}
      parameters:
      - {$ref: '#/components/parameters/TableId'}
      - in: query
        name: after
        description: Only what has a higher `seq`. 0 by default.
        schema:
          type: integer
          minimum: 0
          maximum: 9007199254740991
          format: int64
        required: false
      - in: query
        name: wait
        description: Seconds to wait for an event, if there is none yet. 0 by default.
        schema: {type: integer, minimum: 0, maximum: 30}
        required: false
      - {$ref: '#/components/parameters/Player-Id'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TableUpdate'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tables/{id}/stream:
    get:
      operationId: stream_table
      tags: [tables]
      summary: Follow a table by server-sent events
      description: 'First come any events after `Last-Event-ID`, then the table. `EventSource` cannot send a token,
        so use `fetch` in a browser. Reconnect when it closes, as it does at a token''s expiry or a worker''s stop.
        A revoked token or a ban ends it too, and a client that stops reading is dropped. While Redis is unreachable
        it stays open, and then catches up. If a failover lost writes, the table''s `seq` can be lower than yours:
        take that table as it is, and count on from there. A proxy must not buffer the response. It has the header
        `X-Accel-Buffering: no`, which nginx obeys. A key needs the scope `read`, or `play` with `Player-Id`.'
      security:
      - {key: [read]}
      - {token: []}
      parameters:
      - {$ref: '#/components/parameters/TableId'}
      - {$ref: '#/components/parameters/Player-Id'}
      - in: header
        name: Last-Event-ID
        description: The `seq` of the last event that you have. The stream opens with all later ones.
        schema: {type: string}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            text/event-stream:
              schema:
                type: string
                description: 'Each `Event` comes unnamed, with its `seq` as its id. After each batch, `event: table`
                  brings the `Table`. A comment line is a heartbeat.'
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/me:
    get:
      operationId: get_me
      tags: [players]
      summary: Read your own balances
      description: Takes a player's token, or the operator's key with `Player-Id`. A key needs the scope `play`.
      security:
      - {key: [play]}
      - {token: []}
      parameters:
      - {$ref: '#/components/parameters/Player-Id'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Player'}
              examples:
                example: {$ref: '#/components/examples/Player'}
        '400': {$ref: '#/components/responses/MalformedRequestOrPlayerRequired'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/me/access:
    get:
      operationId: get_my_access
      tags: [players]
      summary: Read what your token is for, and how long it lasts
      description: A key has no such bounds. Takes a player's token, or the operator's key with `Player-Id`. A key
        needs the scope `play`.
      security:
      - {key: [play]}
      - {token: []}
      parameters:
      - {$ref: '#/components/parameters/Player-Id'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Access'}
        '400': {$ref: '#/components/responses/MalformedRequestOrPlayerRequired'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/me/stats:
    get:
      operationId: get_my_stats
      tags: [players]
      summary: Read your own statistics
      description: With a token, only the rule sets and currencies that it is for are counted. Takes a player's
        token, or the operator's key with `Player-Id`. A key needs the scope `play`.
      security:
      - {key: [play]}
      - {token: []}
      parameters:
      - in: query
        name: since
        description: A UTC day, or an RFC 3339 time on a quarter of an hour. It is included.
        schema: {type: string}
        required: false
      - in: query
        name: until
        description: A UTC day, an RFC 3339 time on a quarter of an hour, or the millisecond before one. It is included.
        schema: {type: string}
        required: false
      - in: query
        name: game
        description: Count only rounds of this game.
        schema: {type: string, pattern: '^[a-z0-9_-]{1,64}$'}
        required: false
      - {$ref: '#/components/parameters/Player-Id'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PlayerStats'}
        '400': {$ref: '#/components/responses/MalformedRequestOrPlayerRequired'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/players:
    get:
      operationId: list_players
      tags: [players]
      summary: List players
      description: A new one may take a second or two to appear. Takes the operator's key, without `Player-Id`.
        A key needs the scope `read`.
      security:
      - {key: [read]}
      parameters:
      - in: query
        name: limit
        description: How many at most. 50 by default.
        schema: {type: integer, minimum: 1, maximum: 200}
        required: false
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, maxLength: 200}
        required: false
      - in: query
        name: status
        description: Only players who have this status now. One who is both suspended and excluded is `excluded`,
          and an erased one has none.
        schema: {type: string, enum: [active, suspended, excluded]}
        required: false
      - in: query
        name: id_prefix
        description: Only players whose id starts with exactly this. Case matters.
        schema:
          type: string
          pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,127}$
        required: false
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PlayerList'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/players/{id}:
    get:
      operationId: get_player
      tags: [players]
      summary: Read a player
      description: A first look creates them. With `create=false`, or to a key without the scope `play`, an unknown
        player is a 404. Takes the operator's key, without `Player-Id`. A key needs the scope `read`.
      security:
      - {key: [read]}
      parameters:
      - {$ref: '#/components/parameters/PlayerId'}
      - in: query
        name: create
        description: Whether to create a player who is unknown. True by default.
        schema: {type: boolean}
        required: false
      - in: query
        name: ask_wallets
        description: With `false`, external wallets are not asked, and their balances are `stale`.
        schema: {type: boolean}
        required: false
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Player'}
              examples:
                example: {$ref: '#/components/examples/Player'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: erase_player
      tags: [players]
      summary: Erase a player
      description: It cannot be undone. Their tokens end at once, and nothing more is written for the id. When their
        history has left Redis, a random alias takes its place, and their display names, their metadata and your
        reasons about them go. Until then, repeating the request returns the same response, and any other write
        for the id returns `player_erasing`. The erasure waits while others are playing a round that names the player.
        Afterwards, the id counts as a new player, with no bans or loss limits. To check that the erasure is done
        without storing the id again, read the player with `create=false` and expect 404. Takes the operator's key,
        without `Player-Id`. A key needs the scope `manage`.
      security:
      - {key: [manage]}
      parameters:
      - {$ref: '#/components/parameters/PlayerId'}
      responses:
        '202':
          description: Accepted
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Erasure'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: |
            - `player_suspended`: The player is suspended.
            - `player_excluded`: The player is excluded.
            - `player_in_play`: The player has a seat, an open round or a wallet call pending.
            - `player_has_money`: The player has a balance.
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:player_suspended
                title: The player is suspended
                status: 409
                code: player_suspended
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/players/{id}/stats:
    get:
      operationId: get_player_stats
      tags: [players]
      summary: Read a player's statistics
      description: 'A settled round counts at the time that it ended. Asking creates no player: an unknown one is
        a 404. Takes the operator''s key, without `Player-Id`. A key needs the scope `read`.'
      security:
      - {key: [read]}
      parameters:
      - {$ref: '#/components/parameters/PlayerId'}
      - in: query
        name: since
        description: A UTC day, or an RFC 3339 time on a quarter of an hour. It is included.
        schema: {type: string}
        required: false
      - in: query
        name: until
        description: A UTC day, an RFC 3339 time on a quarter of an hour, or the millisecond before one. It is included.
        schema: {type: string}
        required: false
      - in: query
        name: game
        description: Count only rounds of this game.
        schema: {type: string, pattern: '^[a-z0-9_-]{1,64}$'}
        required: false
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PlayerStats'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/players/{id}/export:
    get:
      operationId: export_player
      tags: [players]
      summary: Export all that is held on a player
      description: 'By default it is safe to hand to the player: others appear as `player 2`, `player 3` and so
        on, and your reasons for suspensions, exclusions and voids are left out. It is streamed. If it breaks off,
        the connection is cut and the body is not valid JSON: ask again. The default export also leaves out the
        names of your staff and keys, and the `promotion` of free bets. No export contains a token or its `session`.
        Takes the operator''s key, without `Player-Id`. A key needs the scope `read`.'
      security:
      - {key: [read]}
      parameters:
      - {$ref: '#/components/parameters/PlayerId'}
      - in: query
        name: full
        description: Also gives other players' ids and client seeds, the metadata of tables' rounds, and your reasons.
          That is for your own use, not the player's. False by default.
        schema: {type: boolean}
        required: false
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PlayerExport'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/players/{id}/tokens:
    post:
      operationId: create_token
      tags: [players]
      summary: Create a player token
      description: It is what a browser or a phone holds in place of your key. A repeat under the same `Idempotency-Key`
        gives a fresh token, and the first one stays valid. Takes the operator's key, without `Player-Id`. A key
        needs the scope `play`.
      security:
      - {key: [play]}
      parameters:
      - {$ref: '#/components/parameters/PlayerId'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/CreateTokenRequest'}
            example: {expires_in: 1800, rulesets: [classic, friends]}
      responses:
        '201':
          description: Created
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Token'}
              examples:
                example: {$ref: '#/components/examples/Token'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: '`player_erasing`: The player is being erased.'
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:player_erasing
                title: The player is being erased
                status: 409
                code: player_erasing
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: revoke_tokens
      tags: [players]
      summary: Revoke all of a player's tokens
      description: They stop working within 5 seconds. Takes the operator's key, without `Player-Id`. A key needs
        the scope `support` or `manage`.
      security:
      - {key: [support]}
      - {key: [manage]}
      parameters:
      - {$ref: '#/components/parameters/PlayerId'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Player'}
              examples:
                example: {$ref: '#/components/examples/Player'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: '`player_erasing`: The player is being erased.'
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:player_erasing
                title: The player is being erased
                status: 409
                code: player_erasing
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/players/{id}/suspend:
    post:
      operationId: suspend_player
      tags: [players]
      summary: Suspend a player
      description: They cannot bet, bank, open a round, or create or join a table. Their undealt bets at tables
        come back. Dealt rounds finish, and their money can leave. They cannot be erased while it lasts. A new suspension
        replaces the last one, even if it is shorter. If the player is the banker of a round that is taking bets,
        that round is voided. Each round that they sit out counts as a timeout, so they eventually lose their seat.
        Bets in an undealt solo round come back when the player clears them or the round expires. Takes the operator's
        key, without `Player-Id`. A key needs the scope `support` or `manage`.
      security:
      - {key: [support]}
      - {key: [manage]}
      parameters:
      - {$ref: '#/components/parameters/PlayerId'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SuspendRequest'}
            example:
              until: '2099-01-01T00:00:00Z'
              reason: Chargeback under review
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Player'}
              examples:
                example: {$ref: '#/components/examples/Player'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: '`player_erasing`: The player is being erased.'
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:player_erasing
                title: The player is being erased
                status: 409
                code: player_erasing
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: lift_suspension
      tags: [players]
      summary: Lift a suspension
      description: An exclusion stays. Takes the operator's key, without `Player-Id`. A key needs the scope `support`
        or `manage`.
      security:
      - {key: [support]}
      - {key: [manage]}
      parameters:
      - {$ref: '#/components/parameters/PlayerId'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Player'}
              examples:
                example: {$ref: '#/components/examples/Player'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: '`player_erasing`: The player is being erased.'
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:player_erasing
                title: The player is being erased
                status: 409
                code: player_erasing
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/players/{id}/exclude:
    post:
      operationId: exclude_player
      tags: [players]
      summary: Exclude a player
      description: It is a suspension that nobody can shorten or lift, only lengthen. While it lasts they can be
        neither given a deposit nor erased. Takes the operator's key, without `Player-Id`. A key needs the scope
        `support` or `manage`.
      security:
      - {key: [support]}
      - {key: [manage]}
      parameters:
      - {$ref: '#/components/parameters/PlayerId'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ExcludeRequest'}
            example: {until: '2099-01-01', reason: At their own request}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Player'}
              examples:
                example: {$ref: '#/components/examples/Player'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: |
            - `player_excluded`: The player is excluded.
            - `player_erasing`: The player is being erased.
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:player_excluded
                title: The player is excluded
                status: 409
                code: player_excluded
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/players/{id}/limits:
    post:
      operationId: set_limits
      tags: [players]
      summary: Set a player's loss limits
      description: A tighter limit holds at once. A looser one, or none, is `pending` for 24 hours. Asking for the
        same looser limit again keeps its `effective_at`. A different looser limit restarts the wait, and the current
        limit or a tighter one cancels it. Losses count from when the player first has a limit in the currency.
        A round counts when it ends. Transfers, adjustments and void rounds do not count. A player can have limits
        in 100 currencies. A stake that does not fit is refused with `loss_limit`, even if several are sent at once.
        Bets already placed stand, and lowering a bet is always allowed. If a banker's limit is too low to cover
        a bet, the bettor gets `bank_cannot_cover`. Takes the operator's key, without `Player-Id`. A key needs the
        scope `support` or `manage`.
      security:
      - {key: [support]}
      - {key: [manage]}
      parameters:
      - {$ref: '#/components/parameters/PlayerId'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SetLimitsRequest'}
            example: {currency: PLAY, loss_per_day: 5000, loss_per_month: 50000}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Player'}
              examples:
                example: {$ref: '#/components/examples/Player'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: '`player_erasing`: The player is being erased.'
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:player_erasing
                title: The player is being erased
                status: 409
                code: player_erasing
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/transfers:
    post:
      operationId: create_transfer
      tags: [money]
      summary: Move money into or out of a wallet
      description: A reference works once, for ever. Repeated alike it answers 200 and moves nothing. A player's
        `available` and `in_play` together may not pass 10^13 units. A deposit, or a bet whose win could pass that
        limit, returns `balance_limit`. A payout is never refused. Takes the operator's key, without `Player-Id`.
        A key needs the scope `money`.
      security:
      - {key: [money]}
      parameters:
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/CreateTransferRequest'}
            example:
              reference: order-1042
              player: ann
              direction: in
              amount: 5000
      responses:
        '201':
          description: Created
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Transfer'}
              examples:
                example: {$ref: '#/components/examples/Transfer'}
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Transfer'}
              examples:
                example: {$ref: '#/components/examples/Transfer'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409':
          description: |
            - `insufficient_funds`: The wallet does not hold enough.
            - `balance_limit`: The wallet would hold too much.
            - `reference_conflict`: The reference belongs to another transfer.
            - `external_wallet`: The currency is held in the operator's own wallet.
            - `player_excluded`: The player is excluded.
            - `player_erasing`: The player is being erased.
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:insufficient_funds
                title: The wallet does not hold enough
                status: 409
                code: insufficient_funds
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: list_transfers
      tags: [money]
      summary: List transfers
      description: Takes the operator's key, without `Player-Id`. A key needs the scope `read`.
      security:
      - {key: [read]}
      parameters:
      - in: query
        name: since
        description: A UTC day or an RFC 3339 time, included.
        schema: {type: string}
        required: false
      - in: query
        name: until
        description: A UTC day or an RFC 3339 time, included.
        schema: {type: string}
        required: false
      - in: query
        name: limit
        description: How many at most. 50 by default.
        schema: {type: integer, minimum: 1, maximum: 200}
        required: false
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, maxLength: 200}
        required: false
      - in: query
        name: player
        description: Only this player's transfers.
        schema:
          type: string
          pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,127}$
        required: false
      - in: query
        name: direction
        description: Only deposits, or only withdrawals.
        schema: {type: string, enum: [in, out]}
        required: false
      - in: query
        name: currency
        description: Only those in this currency.
        schema: {type: string, pattern: '^[A-Z0-9_]{2,12}$'}
        required: false
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TransferList'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/transfers/{reference}:
    get:
      operationId: get_transfer
      tags: [money]
      summary: Read a transfer
      description: Takes the operator's key, without `Player-Id`. A key needs the scope `read`.
      security:
      - {key: [read]}
      parameters:
      - {$ref: '#/components/parameters/Reference'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Transfer'}
              examples:
                example: {$ref: '#/components/examples/Transfer'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/ledger:
    get:
      operationId: get_ledger
      tags: [money]
      summary: Read the ledger
      description: 'Oldest first. To follow it, under any filters, send the last `seq` that you got as `after`:
        no row is missed or repeated. A page that reaches a damaged row returns 503. In test mode the oldest rows
        expire, so `seq` jumps if you fall further behind than that. Takes the operator''s key, without `Player-Id`.
        A key needs the scope `read`.'
      security:
      - {key: [read]}
      parameters:
      - in: query
        name: since
        description: A UTC day or an RFC 3339 time, included.
        schema: {type: string}
        required: false
      - in: query
        name: until
        description: A UTC day or an RFC 3339 time, included.
        schema: {type: string}
        required: false
      - in: query
        name: after
        description: Only what has a higher `seq`. 0 by default.
        schema:
          type: integer
          minimum: 0
          maximum: 9007199254740991
          format: int64
        required: false
      - in: query
        name: player
        description: Only what went into or out of this player's wallet.
        schema:
          type: string
          pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,127}$
        required: false
      - in: query
        name: round
        description: Only this round's rows, or those of this entry in a tournament.
        schema: {type: string, maxLength: 200}
        required: false
      - in: query
        name: limit
        description: How many at most. 50 by default.
        schema: {type: integer, minimum: 1, maximum: 200}
        required: false
      - in: query
        name: order
        description: '`desc` gives one player''s rows newest first, and `after` then gives older ones. It needs
          `player`, and takes no `round`. `asc` by default.'
        schema: {type: string, enum: [asc, desc]}
        required: false
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Ledger-Rewinds: {$ref: '#/components/headers/Ledger-Rewinds'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Ledger'}
            text/csv:
              schema:
                type: string
                description: 'With `Accept: text/csv`: a header line, and then the same rows.'
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/ledger/export:
    get:
      operationId: export_ledger
      tags: [money]
      summary: Export the ledger
      description: 'Every row that the filters keep, in one streamed answer. If it breaks off, the connection is
        cut and the body is not valid JSON or CSV: ask again, with the last `seq` that you got as `after`. If `Ledger-Rewinds`
        has risen meanwhile, Redis has lost rows, so start again from an earlier one. No CSV cell can start a spreadsheet
        formula. Import ids as text, or a spreadsheet may read `007` as a number. Takes the operator''s key, without
        `Player-Id`. A key needs the scope `read`.'
      security:
      - {key: [read]}
      parameters:
      - in: query
        name: since
        description: A UTC day or an RFC 3339 time, included.
        schema: {type: string}
        required: false
      - in: query
        name: until
        description: A UTC day or an RFC 3339 time, included.
        schema: {type: string}
        required: false
      - in: query
        name: after
        description: Only what has a higher `seq`. 0 by default.
        schema:
          type: integer
          minimum: 0
          maximum: 9007199254740991
          format: int64
        required: false
      - in: query
        name: player
        description: Only what went into or out of this player's wallet.
        schema:
          type: string
          pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,127}$
        required: false
      - in: query
        name: round
        description: Only this round's rows, or those of this entry in a tournament.
        schema: {type: string, maxLength: 200}
        required: false
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Ledger-Rewinds: {$ref: '#/components/headers/Ledger-Rewinds'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/LedgerExport'}
            text/csv:
              schema:
                type: string
                description: 'With `Accept: text/csv`: a header line, and then the same rows.'
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/reports/summary:
    get:
      operationId: get_summary
      tags: [money]
      summary: Read the daily summary
      description: One row for each UTC day and currency. A round counts at the time that it ended. If `since` or
        `until` falls within a day, that day's row counts only the part inside the period. Releases before 1.2 kept
        only daily totals, so a part of such a day is counted again from its history. That returns 422 if some of
        the history has expired, or if the day has over 1,000,000 rounds, or over 30,000 ledger entries without
        an archive. You can still ask for the whole day. Takes the operator's key, without `Player-Id`. A key needs
        the scope `read`.
      security:
      - {key: [read]}
      parameters:
      - in: query
        name: since
        description: A UTC day, or an RFC 3339 time on a quarter of an hour. It is included.
        schema: {type: string}
        required: false
      - in: query
        name: until
        description: A UTC day, an RFC 3339 time on a quarter of an hour, or the millisecond before one. It is included.
        schema: {type: string}
        required: false
      - in: query
        name: game
        description: Count only this game, so no transfers or grants. This needs the archive.
        schema: {type: string, pattern: '^[a-z0-9_-]{1,64}$'}
        required: false
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Summary'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/rounds/{id}/adjustments:
    post:
      operationId: create_adjustment
      tags: [adjustments]
      summary: Compensate a player of an ended round
      description: A reference works once, for ever. Repeated alike it answers 200 and moves nothing. An external
        wallet gets a credit whose `reason` is `adjustment`. Statistics, leaderboards and loss limits leave it out.
        The round can be void, or of any age. A suspended or excluded player can be paid, but an erased one cannot.
        A tournament's round is refused, because it was played for chips. Takes the operator's key, without `Player-Id`.
        A key needs the scope `money`.
      security:
      - {key: [money]}
      parameters:
      - {$ref: '#/components/parameters/RoundId'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/CreateAdjustmentRequest'}
            example:
              reference: ticket-311
              player: ann
              amount: 1000
              reason: Our outage cost her a turn
      responses:
        '201':
          description: Created
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Adjustment'}
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Adjustment'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: |
            - `wrong_phase`: The round is in another phase.
            - `action_not_allowed`: The rules do not allow that action.
            - `balance_limit`: The wallet would hold too much.
            - `reference_conflict`: The reference belongs to another transfer.
            - `player_erasing`: The player is being erased.
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:wrong_phase
                title: The round is in another phase
                status: 409
                code: wrong_phase
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: list_round_adjustments
      tags: [adjustments]
      summary: List a round's adjustments
      description: Takes the operator's key, without `Player-Id`. A key needs the scope `read`.
      security:
      - {key: [read]}
      parameters:
      - {$ref: '#/components/parameters/RoundId'}
      - in: query
        name: limit
        description: How many at most. 50 by default.
        schema: {type: integer, minimum: 1, maximum: 200}
        required: false
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, maxLength: 200}
        required: false
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/AdjustmentList'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/adjustments:
    get:
      operationId: list_adjustments
      tags: [adjustments]
      summary: List adjustments
      description: Takes the operator's key, without `Player-Id`. A key needs the scope `read`.
      security:
      - {key: [read]}
      parameters:
      - in: query
        name: since
        description: A UTC day or an RFC 3339 time, included.
        schema: {type: string}
        required: false
      - in: query
        name: until
        description: A UTC day or an RFC 3339 time, included.
        schema: {type: string}
        required: false
      - in: query
        name: limit
        description: How many at most. 50 by default.
        schema: {type: integer, minimum: 1, maximum: 200}
        required: false
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, maxLength: 200}
        required: false
      - in: query
        name: player
        description: Only this player's adjustments.
        schema:
          type: string
          pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,127}$
        required: false
      - in: query
        name: currency
        description: Only those in this currency.
        schema: {type: string, pattern: '^[A-Z0-9_]{2,12}$'}
        required: false
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/AdjustmentList'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/adjustments/{reference}:
    get:
      operationId: get_adjustment
      tags: [adjustments]
      summary: Read an adjustment
      description: Takes the operator's key, without `Player-Id`. A key needs the scope `read`.
      security:
      - {key: [read]}
      parameters:
      - in: path
        name: reference
        schema: {type: string, minLength: 1}
        required: true
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Adjustment'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/players/{id}/free-bets:
    post:
      operationId: grant_free_bets
      tags: [free_bets]
      summary: Grant free bets to a player
      description: A reference works once, for ever. Repeated alike it answers 200 and grants nothing more. A player
        has at most 100 live grants. A bet is played for the granted amount even if the game's limits change. A
        disabled game, a pause or a suspension stops play, but does not delay the expiry. A free stake does not
        count against a loss limit, and has no ledger row. Its winnings are a `house` row and a `payout` row. After
        a split, the free bet is on the first hand. Its rounds use a fresh shoe, and are left out of the leaderboard
        and the player's statistics. Erasing a player revokes their live grants. Takes the operator's key, without
        `Player-Id`. A key needs the scope `money`.
      security:
      - {key: [money]}
      parameters:
      - {$ref: '#/components/parameters/PlayerId'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/GrantFreeBetsRequest'}
            example:
              reference: welcome-1042
              game: high-rollers
              amount: 1000
              count: 3
              expires_at: '2099-01-31T18:00:00Z'
      responses:
        '201':
          description: Created
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/FreeBets'}
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/FreeBets'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: |
            - `reference_conflict`: The reference belongs to another transfer.
            - `player_excluded`: The player is excluded.
            - `player_erasing`: The player is being erased.
            - `too_many_free_bets`: The player has too many live grants of free bets.
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:reference_conflict
                title: The reference belongs to another transfer
                status: 409
                code: reference_conflict
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: list_player_free_bets
      tags: [free_bets]
      summary: List a player's grants of free bets
      description: Those that are spent, expired or revoked are listed too. Takes the operator's key, without `Player-Id`.
        A key needs the scope `read`.
      security:
      - {key: [read]}
      parameters:
      - {$ref: '#/components/parameters/PlayerId'}
      - in: query
        name: limit
        description: How many at most. 50 by default.
        schema: {type: integer, minimum: 1, maximum: 200}
        required: false
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, maxLength: 300}
        required: false
      - in: query
        name: status
        description: Only grants that have this status.
        schema: {type: string, enum: [live, spent, expired, revoked]}
        required: false
      - in: query
        name: promotion
        description: Only grants with this label.
        schema:
          type: string
          pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,63}$
        required: false
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/FreeBetsList'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/players/{id}/free-bets/{reference}:
    get:
      operationId: get_free_bets
      tags: [free_bets]
      summary: Read a grant of free bets
      description: Takes the operator's key, without `Player-Id`. A key needs the scope `read`.
      security:
      - {key: [read]}
      parameters:
      - {$ref: '#/components/parameters/PlayerId'}
      - in: path
        name: reference
        schema: {type: string, minLength: 1}
        required: true
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/FreeBets'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: revoke_free_bets
      tags: [free_bets]
      summary: Revoke what is left of a grant of free bets
      description: A round that is open plays on and keeps what it wins, but a push no longer gives its bet back.
        A grant that is not live stays as it is. Takes the operator's key, without `Player-Id`. A key needs the
        scope `money`.
      security:
      - {key: [money]}
      parameters:
      - {$ref: '#/components/parameters/PlayerId'}
      - in: path
        name: reference
        schema: {type: string, minLength: 1}
        required: true
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/FreeBets'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: '`player_erasing`: The player is being erased.'
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:player_erasing
                title: The player is being erased
                status: 409
                code: player_erasing
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/me/free-bets:
    get:
      operationId: list_my_free_bets
      tags: [free_bets]
      summary: List your own free bets
      description: Only grants that have a bet left are listed, and with a token only those of games that it may
        play. Takes a player's token, or the operator's key with `Player-Id`. A key needs the scope `play`.
      security:
      - {key: [play]}
      - {token: []}
      parameters:
      - {$ref: '#/components/parameters/Player-Id'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/OwnFreeBetsList'}
        '400': {$ref: '#/components/responses/MalformedRequestOrPlayerRequired'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/free-bets:
    get:
      operationId: list_free_bets
      tags: [free_bets]
      summary: List all players' grants of free bets
      description: Takes the operator's key, without `Player-Id`. A key needs the scope `read`.
      security:
      - {key: [read]}
      parameters:
      - in: query
        name: since
        description: Only grants that were made at or after this UTC day or RFC 3339 time.
        schema: {type: string}
        required: false
      - in: query
        name: until
        description: Only those that were made at or before this one.
        schema: {type: string}
        required: false
      - in: query
        name: promotion
        description: Only grants with this label.
        schema:
          type: string
          pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,63}$
        required: false
      - in: query
        name: game
        description: Only this game's.
        schema: {type: string, pattern: '^[a-z0-9_-]{1,64}$'}
        required: false
      - in: query
        name: currency
        description: Only those in this currency.
        schema: {type: string, pattern: '^[A-Z0-9_]{2,12}$'}
        required: false
      - in: query
        name: limit
        description: How many at most. 50 by default.
        schema: {type: integer, minimum: 1, maximum: 200}
        required: false
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, maxLength: 300}
        required: false
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/FreeBetsList'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/reports/free-bets:
    get:
      operationId: get_free_bets_report
      tags: [free_bets]
      summary: Read what each promotion's free bets have cost
      description: A grant counts whole, at the time that it was made. For the cost by the day on which it was paid,
        read revenue. A report has at most 10,000 rows. Takes the operator's key, without `Player-Id`. A key needs
        the scope `read`.
      security:
      - {key: [read]}
      parameters:
      - in: query
        name: since
        description: Only grants that were made at or after this UTC day or RFC 3339 time.
        schema: {type: string}
        required: false
      - in: query
        name: until
        description: Only those that were made at or before this one.
        schema: {type: string}
        required: false
      - in: query
        name: promotion
        description: Only grants with this label.
        schema:
          type: string
          pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,63}$
        required: false
      - in: query
        name: game
        description: Only this game's.
        schema: {type: string, pattern: '^[a-z0-9_-]{1,64}$'}
        required: false
      - in: query
        name: currency
        description: Only those in this currency.
        schema: {type: string, pattern: '^[A-Z0-9_]{2,12}$'}
        required: false
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/FreeBetsReport'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/wallets:
    post:
      operationId: set_wallet
      tags: [wallets]
      summary: Name the wallet that holds a currency
      description: It cannot be undone. Sent again for that currency, it changes the URL or the headers and answers
        200. On a detached copy of Redis it starts afresh instead, and answers 201 with a new secret. You can have
        50 wallets in test mode and 50 in live mode. Transfers in a wallet's currency are refused. Its balances
        may exceed the service's limit of 10^13 units, which then applies only to what a player has in play plus
        the most that a new bet could win. Takes the operator's key, without `Player-Id`. A key needs the scope
        `manage`.
      security:
      - {key: [manage]}
      parameters:
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SetWalletRequest'}
            example: {currency: GEMS, url: 'https://wallet.example/blackjack'}
      responses:
        '201':
          description: Created
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/WalletWithSecret'}
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Wallet'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409':
          description: '`currency_in_use`: The currency has had balances here.'
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:currency_in_use
                title: The currency has had balances here
                status: 409
                code: currency_in_use
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: list_wallets
      tags: [wallets]
      summary: List wallets
      description: Takes the operator's key, without `Player-Id`. A key needs the scope `read`.
      security:
      - {key: [read]}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/WalletList'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/wallets/{currency}:
    get:
      operationId: get_wallet
      tags: [wallets]
      summary: Read a wallet
      description: Takes the operator's key, without `Player-Id`. A key needs the scope `read`.
      security:
      - {key: [read]}
      parameters:
      - {$ref: '#/components/parameters/Currency'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Wallet'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/wallet-calls/{id}:
    get:
      operationId: get_wallet_call
      tags: [wallets]
      summary: Find a call to your wallet by its id
      description: 'Two kinds move no money, and are not kept once your wallet has answered: a debit that it declined,
        and a closing credit of 0. Takes the operator''s key, without `Player-Id`. A key needs the scope `read`.'
      security:
      - {key: [read]}
      parameters:
      - in: path
        name: id
        schema: {type: string, minLength: 1}
        required: true
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/WalletCallRecord'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/wallets/{currency}/rotate:
    post:
      operationId: rotate_wallet_secret
      tags: [wallets]
      summary: Give a wallet a new secret
      description: The old one goes on signing beside it for 24 hours. A wallet that is `waiting_for` its `secret`
        is then called again. A retry with the same `Idempotency-Key` returns the same secret. Takes the operator's
        key, without `Player-Id`. A key needs the scope `manage`.
      security:
      - {key: [manage]}
      parameters:
      - {$ref: '#/components/parameters/Currency'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/WalletWithSecret'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/leaderboard:
    get:
      operationId: get_leaderboard
      tags: [history]
      summary: Rank the players
      description: A settled round counts at the time that it ended. Suspended, excluded and erased players are
        left out, and so is play as a bot. With 10,000 players or more, a board may trail play by up to a minute.
        At that size, the leaderboards for all time and for the current UTC day, week and month are precomputed,
        for each currency and each game. A request with `players` is fast too. Any other request adds up every player
        in the period, and returns 503 if that takes over 20 seconds. A player whose value changes while you page
        can be missed or seen twice. Takes the operator's key, without `Player-Id`. A key needs the scope `read`.
      security:
      - {key: [read]}
      parameters:
      - in: query
        name: since
        description: A UTC day, or an RFC 3339 time on a quarter of an hour. It is included.
        schema: {type: string}
        required: false
      - in: query
        name: until
        description: A UTC day, an RFC 3339 time on a quarter of an hour, or the millisecond before one. It is included.
        schema: {type: string}
        required: false
      - in: query
        name: by
        description: Which of a player's statistics to rank by. `net` by default.
        schema: {type: string, enum: [net, rounds, best_round]}
        required: false
      - in: query
        name: currency
        description: By default the currency of `game`, or else `PLAY`.
        schema: {type: string, pattern: '^[A-Z0-9_]{2,12}$'}
        required: false
      - in: query
        name: game
        description: Count only rounds of this game.
        schema: {type: string, pattern: '^[a-z0-9_-]{1,64}$'}
        required: false
      - in: query
        name: ruleset
        description: Count only rounds under this rule set.
        schema: {type: string, pattern: '^[a-z0-9_-]{1,64}(\.[0-9a-f]{12})?$'}
        required: false
      - in: query
        name: period
        description: Count only the present day, week or month, in place of `since` and `until`. Weeks begin on
          Monday.
        schema: {type: string, enum: [day, week, month]}
        required: false
      - in: query
        name: tz
        description: The IANA time zone of `period`, such as `Asia/Kolkata`. UTC by default.
        schema: {type: string}
        required: false
      - in: query
        name: players
        description: Rank only these players, among themselves. Up to 200 ids, with commas between.
        schema: {type: string}
        required: false
      - in: query
        name: player
        description: Also give this player's own entry.
        schema:
          type: string
          pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,127}$
        required: false
      - in: query
        name: around
        description: Centre the page on this player. Near either end of the board the page is still full. It is
          empty if they are not on the board. With `cursor`, the page follows the cursor instead.
        schema:
          type: string
          pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,127}$
        required: false
      - in: query
        name: limit
        description: How many at most. 50 by default.
        schema: {type: integer, minimum: 1, maximum: 200}
        required: false
      - in: query
        name: cursor
        description: The `next_cursor` of the page before. Send the same filters with it.
        schema: {type: string, maxLength: 300}
        required: false
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Next-Cursor: {$ref: '#/components/headers/Next-Cursor'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Leaderboard'}
            text/csv:
              schema:
                type: string
                description: 'With `Accept: text/csv`: a header line, and then the entries of `data`.'
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/reports/edge:
    get:
      operationId: get_edge_report
      tags: [history]
      summary: Hold the house's winnings against the odds
      description: One row for each currency and rule set, of the rounds that the house banked. Each row's `interval`
        treats a round as one sample, because its hands face the same dealer. For n rounds with initial bets b,
        house net w and observed edge e, it is e ± 1.96 * sqrt(sum((w - e * b)^2) * n / (n - 1)) / sum(b). This
        is a normal approximation, so it needs several hundred rounds, and more if a few bets are much larger than
        the rest. Takes the operator's key, without `Player-Id`. A key needs the scope `read`.
      security:
      - {key: [read]}
      parameters:
      - in: query
        name: since
        description: A UTC day, or an RFC 3339 time on a quarter of an hour. It is included.
        schema: {type: string}
        required: false
      - in: query
        name: until
        description: A UTC day, an RFC 3339 time on a quarter of an hour, or the millisecond before one. It is included.
        schema: {type: string}
        required: false
      - in: query
        name: game
        description: Count only rounds of this game.
        schema: {type: string, pattern: '^[a-z0-9_-]{1,64}$'}
        required: false
      - in: query
        name: currency
        description: Only this currency.
        schema: {type: string, pattern: '^[A-Z0-9_]{2,12}$'}
        required: false
      - in: query
        name: ruleset
        description: Only this rule set.
        schema: {type: string, pattern: '^[a-z0-9_-]{1,64}(\.[0-9a-f]{12})?$'}
        required: false
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/EdgeReport'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/reports/revenue:
    get:
      operationId: get_revenue_report
      tags: [reports]
      summary: Read revenue by period, currency and game
      description: A round counts whole at the time that it ended, and a void round does not count. A report has
        at most 10,000 rows. The house's result from people and bots is `house_net` plus `bots.house_net`. If you
        fund the bots yourself, also add `bots.net` and `bots.adjustments`. Releases before 1.2 could date a round's
        last ledger rows a few milliseconds after the round. If a period began in between, this report counts the
        round one period earlier than the ledger does. Takes the operator's key, without `Player-Id`. A key needs
        the scope `read`.
      security:
      - {key: [read]}
      parameters:
      - in: query
        name: by
        description: How long each period is. `day` by default. A week begins on Monday.
        schema: {type: string, enum: [hour, day, week, month]}
        required: false
      - in: query
        name: tz
        description: The IANA time zone of the periods, such as `Asia/Kathmandu`. `UTC` by default.
        schema: {type: string}
        required: false
      - in: query
        name: since
        description: A day in `tz`, or an RFC 3339 time on a quarter of an hour. It is included.
        schema: {type: string}
        required: false
      - in: query
        name: until
        description: A day in `tz`, an RFC 3339 time on a quarter of an hour, or the millisecond before one. It
          is included.
        schema: {type: string}
        required: false
      - in: query
        name: currency
        description: Only this currency.
        schema: {type: string, pattern: '^[A-Z0-9_]{2,12}$'}
        required: false
      - in: query
        name: game
        description: Only this game.
        schema: {type: string, pattern: '^[a-z0-9_-]{1,64}$'}
        required: false
      - in: query
        name: players
        description: '`false` leaves `players` uncounted, which is most of a large report''s work.'
        schema: {type: boolean}
        required: false
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/RevenueReport'}
            text/csv:
              schema:
                type: string
                description: 'With `Accept: text/csv`: the same rows. `bots.rounds` is `bots_rounds`.'
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/reports/transfers:
    get:
      operationId: get_transfers_report
      tags: [reports]
      summary: Read deposits and withdrawals by period, with what players held
      description: A report has at most 10,000 rows. Each `held` is the previous one, plus `deposits`, `grants`
        and `wallet_debits`, less `withdrawals`, `wallet_credits` and `house_net`. Takes the operator's key, without
        `Player-Id`. A key needs the scope `read`.
      security:
      - {key: [read]}
      parameters:
      - in: query
        name: by
        description: How long each period is. `day` by default. A week begins on Monday.
        schema: {type: string, enum: [hour, day, week, month]}
        required: false
      - in: query
        name: tz
        description: The IANA time zone of the periods, such as `Asia/Kathmandu`. `UTC` by default.
        schema: {type: string}
        required: false
      - in: query
        name: since
        description: A day in `tz`, or an RFC 3339 time on a quarter of an hour. It is included.
        schema: {type: string}
        required: false
      - in: query
        name: until
        description: A day in `tz`, an RFC 3339 time on a quarter of an hour, or the millisecond before one. It
          is included.
        schema: {type: string}
        required: false
      - in: query
        name: currency
        description: Only this currency.
        schema: {type: string, pattern: '^[A-Z0-9_]{2,12}$'}
        required: false
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TransfersReport'}
            text/csv:
              schema:
                type: string
                description: 'With `Accept: text/csv`: a header line, and then the same rows.'
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/reports/players:
    get:
      operationId: get_players_report
      tags: [reports]
      summary: Count the people who played
      description: Someone counts once in a period, however many games and currencies they played in it. Takes the
        operator's key, without `Player-Id`. A key needs the scope `read`.
      security:
      - {key: [read]}
      parameters:
      - in: query
        name: by
        description: How long each period is. Without it there is one, named `all`.
        schema: {type: string, enum: [hour, day, week, month]}
        required: false
      - in: query
        name: tz
        description: The IANA time zone of the periods, such as `Asia/Kathmandu`. `UTC` by default.
        schema: {type: string}
        required: false
      - in: query
        name: since
        description: A day in `tz`, or an RFC 3339 time on a quarter of an hour. It is included.
        schema: {type: string}
        required: false
      - in: query
        name: until
        description: A day in `tz`, an RFC 3339 time on a quarter of an hour, or the millisecond before one. It
          is included.
        schema: {type: string}
        required: false
      - in: query
        name: currency
        description: Only this currency.
        schema: {type: string, pattern: '^[A-Z0-9_]{2,12}$'}
        required: false
      - in: query
        name: game
        description: Only this game.
        schema: {type: string, pattern: '^[a-z0-9_-]{1,64}$'}
        required: false
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PlayersReport'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/reports/tournaments:
    get:
      operationId: get_tournaments_report
      tags: [reports]
      summary: Read what each tournament cost the house, or earned it
      description: Takes the operator's key, without `Player-Id`. A key needs the scope `read`.
      security:
      - {key: [read]}
      parameters:
      - in: query
        name: since
        description: Only tournaments whose `ends_at` is at or after this UTC day or RFC 3339 time.
        schema: {type: string}
        required: false
      - in: query
        name: until
        description: Only those whose `ends_at` is at or before this one.
        schema: {type: string}
        required: false
      - in: query
        name: limit
        description: How many at most. 50 by default.
        schema: {type: integer, minimum: 1, maximum: 200}
        required: false
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, maxLength: 200}
        required: false
      - in: query
        name: tournament
        description: Only this tournament.
        schema: {type: string, pattern: '^[a-z0-9_-]{1,64}$'}
        required: false
      - in: query
        name: game
        description: Only this game's.
        schema: {type: string, pattern: '^[a-z0-9_-]{1,64}$'}
        required: false
      - in: query
        name: currency
        description: Only those in this currency.
        schema: {type: string, pattern: '^[A-Z0-9_]{2,12}$'}
        required: false
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TournamentsReport'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/events:
    get:
      operationId: list_events
      tags: [feed]
      summary: Follow or search the feed
      description: Send each page's `next_after` as the next `after`, and you get every event exactly once. Only
        after a restore of the database may one come again, with the same `id`. A short page need not be the last.
        You have caught up when `next_after` stops changing. Each worker lets 500 requests wait on your feed, and
        returns 429 to any more. An event normally appears within a second. Events about keys can come a little
        later, and so out of order. Rounds and transfers from before the archive was set up come as the archive
        copies them, mixed with newer events, with the actor `system`. No event contains a hidden card, an unrevealed
        seed or a secret. `turn.awaited`, `table.joined` and `table.left` are kept for 7 days. Other events are
        kept forever in live mode. In test mode they expire with the rest of the history, except `key.created` and
        `key.revoked`. Takes the operator's key, without `Player-Id`. A key needs the scope `read`.
      security:
      - {key: [read]}
      parameters:
      - in: query
        name: after
        description: The `next_after` of the page before, or `now` to start at the end. 0 by default. With `order=desc`
          it gives older events, and both 0 and `now` start at the newest.
        schema: {type: string, pattern: '^(now|[0-9]{1,16})$'}
        required: false
      - in: query
        name: types
        description: Only events of these types, with commas between. `round.ended` also gives `round.damaged`,
          and `transfer.created` also gives `transfer.damaged`.
        schema: {type: string}
        required: false
      - in: query
        name: player
        description: Only events about this player, and the rounds that they took part in.
        schema:
          type: string
          pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,127}$
        required: false
      - in: query
        name: key
        description: Only events that the key with this id caused.
        schema: {type: string, pattern: '^key_[0-9a-f]{12}$'}
        required: false
      - in: query
        name: actor_name
        description: Only events whose `actor.name` is exactly this, under any key.
        schema: {type: string, maxLength: 40}
        required: false
      - in: query
        name: since
        description: Only events whose `at` is this UTC day or RFC 3339 time, or later.
        schema: {type: string}
        required: false
      - in: query
        name: until
        description: Only events whose `at` is this UTC day or RFC 3339 time, or earlier.
        schema: {type: string}
        required: false
      - in: query
        name: order
        description: '`desc` gives the newest first, and cannot `wait`. `asc` by default.'
        schema: {type: string, enum: [asc, desc]}
        required: false
      - in: query
        name: limit
        description: How many at most. 100 by default.
        schema: {type: integer, minimum: 1, maximum: 1000}
        required: false
      - in: query
        name: wait
        description: Seconds to wait for an event, if there is none yet. 0 by default.
        schema: {type: integer, minimum: 0, maximum: 30}
        required: false
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/FeedPage'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/webhooks:
    post:
      operationId: create_webhook
      tags: [webhooks]
      summary: Create a webhook
      description: It gets what happens from now on. You may have 10. Takes the operator's key, without `Player-Id`.
        A key needs the scope `manage`.
      security:
      - {key: [manage]}
      parameters:
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/CreateWebhookRequest'}
            example: {url: 'http://127.0.0.1:9000/blackjack', types: [round.ended]}
      responses:
        '201':
          description: Created
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/WebhookWithSecret'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409':
          description: '`too_many_webhooks`: There are too many webhooks.'
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:too_many_webhooks
                title: There are too many webhooks
                status: 409
                code: too_many_webhooks
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: list_webhooks
      tags: [webhooks]
      summary: List webhooks
      description: Takes the operator's key, without `Player-Id`. A key needs the scope `read`.
      security:
      - {key: [read]}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/WebhookList'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/webhooks/{id}:
    get:
      operationId: get_webhook
      tags: [webhooks]
      summary: Read a webhook
      description: Takes the operator's key, without `Player-Id`. A key needs the scope `read`.
      security:
      - {key: [read]}
      parameters:
      - {$ref: '#/components/parameters/WebhookId'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Webhook'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
    patch:
      operationId: update_webhook
      tags: [webhooks]
      summary: Change a webhook
      description: It keeps its position and its secret. One that is `failing` is tried again at once, and one that
        is `paused` stays so. A delivery that is under way goes on to its end, with the old URL and headers. Takes
        the operator's key, without `Player-Id`. A key needs the scope `manage`.
      security:
      - {key: [manage]}
      parameters:
      - {$ref: '#/components/parameters/WebhookId'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/UpdateWebhookRequest'}
            example:
              max_batch: 50
              headers: {Authorization: Bearer gateway-token}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Webhook'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: delete_webhook
      tags: [webhooks]
      summary: Delete a webhook
      description: Takes the operator's key, without `Player-Id`. A key needs the scope `manage`.
      security:
      - {key: [manage]}
      parameters:
      - {$ref: '#/components/parameters/WebhookId'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/DeletedWebhook'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/webhooks/{id}/test:
    post:
      operationId: send_webhook_test
      tags: [webhooks]
      summary: Send a webhook a test event
      description: It sends one signed `webhook.test` now, whatever the webhook's `types` and `status`, and changes
        neither its status nor its position. The answer is 200 however the receiver replies. You may send 120 an
        hour. Takes the operator's key, without `Player-Id`. A key needs the scope `manage`.
      security:
      - {key: [manage]}
      parameters:
      - {$ref: '#/components/parameters/WebhookId'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/WebhookAttempt'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/webhooks/{id}/attempts:
    get:
      operationId: list_webhook_attempts
      tags: [webhooks]
      summary: List a webhook's latest tries
      description: Takes the operator's key, without `Player-Id`. A key needs the scope `read`.
      security:
      - {key: [read]}
      parameters:
      - {$ref: '#/components/parameters/WebhookId'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/WebhookAttemptList'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/webhooks/{id}/pause:
    post:
      operationId: pause_webhook
      tags: [webhooks]
      summary: Pause a webhook
      description: It keeps its position, and its events wait until you resume it. A delivery that is under way
        goes on. Takes the operator's key, without `Player-Id`. A key needs the scope `manage`.
      security:
      - {key: [manage]}
      parameters:
      - {$ref: '#/components/parameters/WebhookId'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Webhook'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/webhooks/{id}/resume:
    post:
      operationId: resume_webhook
      tags: [webhooks]
      summary: Try a webhook again at once
      description: This is the only way out of `paused`. With `after` it replays or skips. Takes the operator's
        key, without `Player-Id`. A key needs the scope `manage`.
      security:
      - {key: [manage]}
      parameters:
      - {$ref: '#/components/parameters/WebhookId'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ResumeWebhookRequest'}
            example: {after: 0}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Webhook'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/webhooks/{id}/rotate:
    post:
      operationId: rotate_webhook_secret
      tags: [webhooks]
      summary: Give a webhook a new secret
      description: The old one signs too, for 24 hours. If you rotate again within that time, up to four old secrets
        sign. A retry with the same `Idempotency-Key` returns the same secret. Takes the operator's key, without
        `Player-Id`. A key needs the scope `manage`.
      security:
      - {key: [manage]}
      parameters:
      - {$ref: '#/components/parameters/WebhookId'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/WebhookWithSecret'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '501': {$ref: '#/components/responses/ArchiveRequired'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/keys:
    post:
      operationId: create_key
      tags: [keys]
      summary: Create a key
      description: It can have no scope that your own key lacks, and cannot expire later. In each mode you may have
        500 working keys, and 10,000 including revoked and expired ones. `blackjack keys create` has no limit. Takes
        the operator's key, without `Player-Id`. A key needs the scope `keys`.
      security:
      - {key: [keys]}
      parameters:
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/CreateKeyRequest'}
            example:
              name: Dana at support
              scopes: [read, support]
              expires_at: '2099-01-01T00:00:00Z'
      responses:
        '201':
          description: Created
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/KeyWithSecret'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409':
          description: '`too_many_keys`: There are too many keys.'
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:too_many_keys
                title: There are too many keys
                status: 409
                code: too_many_keys
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: list_keys
      tags: [keys]
      summary: List keys
      description: Takes the operator's key, without `Player-Id`. A key needs the scope `keys`.
      security:
      - {key: [keys]}
      parameters:
      - in: query
        name: limit
        description: How many at most. 50 by default.
        schema: {type: integer, minimum: 1, maximum: 200}
        required: false
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, maxLength: 200}
        required: false
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/KeyList'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/keys/{id}:
    get:
      operationId: get_key
      tags: [keys]
      summary: Read a key
      description: Takes the operator's key, without `Player-Id`. A key needs the scope `keys`.
      security:
      - {key: [keys]}
      parameters:
      - {$ref: '#/components/parameters/KeyId'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Key'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: revoke_key
      tags: [keys]
      summary: Revoke a key
      description: It stops working within 5 seconds. Your own key must have all of its scopes, and may be that
        key. The keys and tokens that it made go on working. Takes the operator's key, without `Player-Id`. A key
        needs the scope `keys`.
      security:
      - {key: [keys]}
      parameters:
      - {$ref: '#/components/parameters/KeyId'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Key'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/console/links:
    post:
      operationId: create_console_link
      tags: [console]
      summary: Create a link that signs one person in
      description: 'It works once, within five minutes. Fetching it does not use it up: the person presses a button
        there. Their session ends after 12 hours, or when your key does. A key gets 1000 links and sign-ins an hour.
        Takes the operator''s key, without `Player-Id`. A key needs the scope `read` or `play` or `money` or `manage`
        or `support` or `keys`.'
      security:
      - {key: [read]}
      - {key: [play]}
      - {key: [money]}
      - {key: [manage]}
      - {key: [support]}
      - {key: [keys]}
      parameters:
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/CreateConsoleLinkRequest'}
            example: {name: Dana at support, scopes: [read, support]}
      responses:
        '201':
          description: Created
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ConsoleLink'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games:
    post:
      operationId: create_game
      tags: [games]
      summary: Create a game
      description: Repeated alike it answers 200. In live mode, a game that the house banks is a 422 if any of its
        bets favours the player, unless you send `allow_player_edge`. Each mode may have 1,000 games. Takes the
        operator's key, without `Player-Id`. A key needs the scope `manage`.
      security:
      - {key: [manage]}
      parameters:
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/CreateGameRequest'}
            example:
              id: high-rollers
              name: High rollers
              ruleset: classic
              currency: PLAY
              rules: {min_bet: 5000}
      responses:
        '201':
          description: Created
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Game'}
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Game'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409':
          description: |
            - `ruleset_archived`: The rule set is archived.
            - `game_exists`: Another game has this id.
            - `too_many_games`: There are too many games.
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:ruleset_archived
                title: The rule set is archived
                status: 409
                code: ruleset_archived
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: list_games
      tags: [games]
      summary: List games
      description: 'A player gets their lobby: the enabled games that they may play. The operator gets them all.
        A key needs the scope `read`, or `play` with `Player-Id`.'
      security:
      - {key: [read]}
      - {token: []}
      parameters:
      - in: query
        name: limit
        description: How many at most. 50 by default.
        schema: {type: integer, minimum: 1, maximum: 200}
        required: false
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, maxLength: 200}
        required: false
      - in: query
        name: enabled
        description: Only enabled games, or disabled ones. A player never gets the disabled.
        schema: {type: boolean}
        required: false
      - in: query
        name: currency
        description: Only games in this currency.
        schema: {type: string, pattern: '^[A-Z0-9_]{2,12}$'}
        required: false
      - {$ref: '#/components/parameters/Player-Id'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/GameList'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{id}:
    get:
      operationId: get_game
      tags: [games]
      summary: Read a game
      description: A key needs the scope `read`, or `play` with `Player-Id`.
      security:
      - {key: [read]}
      - {token: []}
      parameters:
      - {$ref: '#/components/parameters/GameId'}
      - {$ref: '#/components/parameters/Player-Id'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Game'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    patch:
      operationId: change_game
      tags: [games]
      summary: Change a game
      description: New rounds take the change, and open ones keep the rules that they opened with. New rules are
        checked for their edge, as a new game's are. To stop overriding an option, send its value in the `base`
        rule set. Tables take new rules between rounds, and send `table.updated`. A shoe with a `cut_card` carries
        on unless `decks` or `cut_card` changes. A change to `hints` also applies to open rounds. A disabled game's
        tables stay open, but are listed only to the operator and to those seated. After 100,000 versions, a game
        can only be disabled. Takes the operator's key, without `Player-Id`. A key needs the scope `manage`.
      security:
      - {key: [manage]}
      parameters:
      - {$ref: '#/components/parameters/GameId'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ChangeGameRequest'}
            example:
              rules: {max_bet: 50000}
              version: 1
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Game'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: |
            - `ruleset_archived`: The rule set is archived.
            - `version_conflict`: The game has changed since that version.
            - `too_many_versions`: The game has too many versions.
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:ruleset_archived
                title: The rule set is archived
                status: 409
                code: ruleset_archived
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{id}/versions:
    get:
      operationId: list_game_versions
      tags: [games]
      summary: List a game's versions
      description: Each is the whole game as it then was, with who made it and when. Takes the operator's key, without
        `Player-Id`. A key needs the scope `read`.
      security:
      - {key: [read]}
      parameters:
      - {$ref: '#/components/parameters/GameId'}
      - in: query
        name: limit
        description: How many at most. 50 by default.
        schema: {type: integer, minimum: 1, maximum: 200}
        required: false
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, maxLength: 200}
        required: false
      - in: query
        name: up_to
        description: Only this version and earlier ones. `limit=1` then reads that one.
        schema:
          type: integer
          minimum: 1
          maximum: 9007199254740991
          format: int64
        required: false
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/GameVersionList'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tournaments:
    post:
      operationId: create_tournament
      tags: [tournaments]
      summary: Create a tournament
      description: Repeated alike it answers 200. Changing or disabling the game afterwards does not affect it.
        Each mode can have 1,000 tournaments that are not over. Takes the operator's key, without `Player-Id`. A
        key needs the scope `manage`.
      security:
      - {key: [manage]}
      parameters:
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/CreateTournamentRequest'}
            example:
              id: friday-night
              name: Friday night
              game: high-rollers
              buy_in: 1000
              stack: 50000
              rounds: 20
              ends_at: '2040-01-06T22:00:00Z'
              prizes:
              - {pool_basis_points: 6000}
              - {pool_basis_points: 3000}
              - {amount: 1000}
      responses:
        '201':
          description: Created
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Tournament'}
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Tournament'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: |
            - `game_disabled`: The game is disabled.
            - `tournament_exists`: Another tournament has this id.
            - `too_many_tournaments`: There are too many tournaments.
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:game_disabled
                title: The game is disabled
                status: 409
                code: game_disabled
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: list_tournaments
      tags: [tournaments]
      summary: List tournaments
      description: A player gets those of the games that they may play, each with their own entry. A key needs the
        scope `read`, or `play` with `Player-Id`.
      security:
      - {key: [read]}
      - {token: []}
      parameters:
      - in: query
        name: limit
        description: How many at most. 50 by default.
        schema: {type: integer, minimum: 1, maximum: 200}
        required: false
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, maxLength: 200}
        required: false
      - in: query
        name: status
        description: Only these statuses, with commas between. A lobby sends `scheduled,running`.
        schema: {type: string}
        required: false
      - in: query
        name: game
        description: Only tournaments of this game.
        schema: {type: string, pattern: '^[a-z0-9_-]{1,64}$'}
        required: false
      - {$ref: '#/components/parameters/Player-Id'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TournamentList'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tournaments/{id}:
    get:
      operationId: get_tournament
      tags: [tournaments]
      summary: Read a tournament
      description: A key needs the scope `read`, or `play` with `Player-Id`.
      security:
      - {key: [read]}
      - {token: []}
      parameters:
      - in: path
        name: id
        schema: {type: string, minLength: 1}
        required: true
      - {$ref: '#/components/parameters/Player-Id'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Tournament'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tournaments/{id}/join:
    post:
      operationId: join_tournament
      tags: [tournaments]
      summary: Join a tournament
      description: It takes the buy-in, at any time until `ends_at`. For a player who has joined already, it changes
        nothing and answers 200. To play, create a round with `tournament`. Those rounds have the currency `TOURNAMENT_CHIPS`,
        offer no hints, and are left out of the ledger, the reports and the leaderboard. Until the tournament ends,
        the buy-in is part of the player's `in_play` and counts against their loss limits, and the player cannot
        be erased. Afterwards the limits count the buy-in less the prize. The ledger has a `stake` row for the buy-in,
        and then `payout` and `house` rows, or a `refund` row. Takes a player's token, or the operator's key with
        `Player-Id`. A key needs the scope `play`.
      security:
      - {key: [play]}
      - {token: []}
      parameters:
      - in: path
        name: id
        schema: {type: string, minLength: 1}
        required: true
      - {$ref: '#/components/parameters/Player-Id'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/JoinTournamentRequest'}
            example: {display_name: Ann}
      responses:
        '201':
          description: Created
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Tournament'}
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Tournament'}
        '400': {$ref: '#/components/responses/MalformedRequestOrPlayerRequired'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: |
            - `insufficient_funds`: The wallet does not hold enough.
            - `loss_limit`: The stake would pass the player's loss limit.
            - `balance_limit`: The wallet would hold too much.
            - `wallet_refused`: The operator's wallet refused the stake.
            - `player_suspended`: The player is suspended.
            - `player_erasing`: The player is being erased.
            - `paused`: Play is paused for maintenance.
            - `tournament_full`: The tournament is full.
            - `tournament_ended`: The tournament has ended.
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:insufficient_funds
                title: The wallet does not hold enough
                status: 409
                code: insufficient_funds
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tournaments/{id}/standings:
    get:
      operationId: list_standings
      tags: [tournaments]
      summary: Read a tournament's standings
      description: They are live, so an entrant whose chips change between two pages can be on both, or on neither.
        A key needs the scope `read`, or `play` with `Player-Id`.
      security:
      - {key: [read]}
      - {token: []}
      parameters:
      - in: path
        name: id
        schema: {type: string, minLength: 1}
        required: true
      - in: query
        name: limit
        description: How many at most. 50 by default.
        schema: {type: integer, minimum: 1, maximum: 200}
        required: false
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, maxLength: 200}
        required: false
      - in: query
        name: around
        description: Gives the page with this player in its middle, or an empty one if they have no rank. A player
          can only send their own id. A `cursor` takes its place.
        schema:
          type: string
          pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,127}$
        required: false
      - in: query
        name: unranked
        description: Lists the entrants who have no rank too, after the rest. Only for the operator.
        schema: {type: boolean}
        required: false
      - {$ref: '#/components/parameters/Player-Id'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TournamentStandings'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/players/{id}/tournament-entries:
    get:
      operationId: list_player_entries
      tags: [tournaments]
      summary: List a player's entries in tournaments
      description: Takes the operator's key, without `Player-Id`. A key needs the scope `read`.
      security:
      - {key: [read]}
      parameters:
      - {$ref: '#/components/parameters/PlayerId'}
      - in: query
        name: limit
        description: How many at most. 50 by default.
        schema: {type: integer, minimum: 1, maximum: 200}
        required: false
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, maxLength: 200}
        required: false
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/OperatorEntryList'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tournament-entries/{id}:
    get:
      operationId: get_entry
      tags: [tournaments]
      summary: Read an entry in a tournament
      description: Its id is the `round` of a buy-in, a prize or a refund, in the ledger and in a wallet call. Takes
        the operator's key, without `Player-Id`. A key needs the scope `read`.
      security:
      - {key: [read]}
      parameters:
      - in: path
        name: id
        schema: {type: string, minLength: 1}
        required: true
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/OperatorEntry'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tournaments/{id}/cancel:
    post:
      operationId: cancel_tournament
      tags: [tournaments]
      summary: Cancel a tournament
      description: It works until the ranks are fixed. Open rounds are voided, and every buy-in is refunded. In
        a large tournament the refunds go on after the answer, until it has a `finished_at`. Takes the operator's
        key, without `Player-Id`. A key needs the scope `manage`.
      security:
      - {key: [manage]}
      parameters:
      - in: path
        name: id
        schema: {type: string, minLength: 1}
        required: true
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Tournament'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: '`tournament_ended`: The tournament has ended.'
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:tournament_ended
                title: The tournament has ended
                status: 409
                code: tournament_ended
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tournaments/{id}/disqualify:
    post:
      operationId: disqualify_entrant
      tags: [tournaments]
      summary: Disqualify an entrant
      description: It works until the ranks are fixed, and cannot be undone. They play no more and win nothing,
        and the rest move up. Their buy-in stays in the pool. Takes the operator's key, without `Player-Id`. A key
        needs the scope `support` or `manage`.
      security:
      - {key: [support]}
      - {key: [manage]}
      parameters:
      - in: path
        name: id
        schema: {type: string, minLength: 1}
        required: true
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/DisqualifyRequest'}
            example: {player: ann, reason: Two accounts.}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TournamentEntry'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: |
            - `tournament_ended`: The tournament has ended.
            - `not_entered`: The player has not joined the tournament.
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:tournament_ended
                title: The tournament has ended
                status: 409
                code: tournament_ended
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/test/tournaments/{id}/end:
    post:
      operationId: end_tournament
      tags: [tournaments]
      summary: Make a tournament end now
      description: A small one is `finished` in the answer. A larger one is `settling`. Takes the operator's test
        key, without `Player-Id`. A key needs the scope `play`.
      security:
      - {key: [play]}
      parameters:
      - in: path
        name: id
        schema: {type: string, minLength: 1}
        required: true
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Tournament'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: '`tournament_ended`: The tournament has ended.'
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:tournament_ended
                title: The tournament has ended
                status: 409
                code: tournament_ended
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/rulesets:
    get:
      operationId: list_rulesets
      tags: [rulesets]
      summary: List rule sets
      description: A key needs the scope `read`, or `play` with `Player-Id`.
      security:
      - {key: [read]}
      - {token: []}
      parameters:
      - in: query
        name: limit
        description: How many at most. 50 by default.
        schema: {type: integer, minimum: 1, maximum: 200}
        required: false
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, maxLength: 200}
        required: false
      - {$ref: '#/components/parameters/Player-Id'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/RulesetList'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    post:
      operationId: create_ruleset
      tags: [rulesets]
      summary: Create a rule set
      description: It never changes afterwards. Repeated alike it answers 200. Takes the operator's key, without
        `Player-Id`. A key needs the scope `manage`.
      security:
      - {key: [manage]}
      parameters:
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/CreateRulesetRequest'}
            example:
              id: downtown
              rules: {decks: 2, dealer_hits_soft_17: true}
      responses:
        '201':
          description: Created
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Ruleset'}
              examples:
                example: {$ref: '#/components/examples/Ruleset'}
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Ruleset'}
              examples:
                example: {$ref: '#/components/examples/Ruleset'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409':
          description: '`ruleset_exists`: The id belongs to another rule set.'
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:ruleset_exists
                title: The id belongs to another rule set
                status: 409
                code: ruleset_exists
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/rulesets/{id}:
    get:
      operationId: get_ruleset
      tags: [rulesets]
      summary: Read a rule set
      description: A key needs the scope `read`, or `play` with `Player-Id`.
      security:
      - {key: [read]}
      - {token: []}
      parameters:
      - {$ref: '#/components/parameters/RulesetId'}
      - {$ref: '#/components/parameters/Player-Id'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Ruleset'}
              examples:
                example: {$ref: '#/components/examples/Ruleset'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/rulesets/{id}/archive:
    post:
      operationId: archive_ruleset
      tags: [rulesets]
      summary: Archive a rule set, or bring it back
      description: 'An archived one, built-in or not, takes no new rounds or tables. Open rounds play on, and so
        do games that were built on it: disable a game to stop it. Takes the operator''s key, without `Player-Id`.
        A key needs the scope `manage`.'
      security:
      - {key: [manage]}
      parameters:
      - {$ref: '#/components/parameters/RulesetId'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ArchiveRequest'}
            example: {archived: true}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Ruleset'}
              examples:
                example: {$ref: '#/components/examples/Ruleset'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/maintenance:
    post:
      operationId: pause_play
      tags: [maintenance]
      summary: Pause play
      description: A new round is then refused as `paused`. Open rounds play to their end, money still moves, and
        nobody loses a seat for being idle or away. Sent during a pause, it replaces both `message` and `until`.
        Takes the operator's key, without `Player-Id`. A key needs the scope `manage`.
      security:
      - {key: [manage]}
      parameters:
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PauseRequest'}
            example: {message: 'We are updating the tables, and will be back soon.'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Maintenance'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: get_maintenance
      tags: [maintenance]
      summary: See whether play is paused
      description: A client that was refused as `paused` can ask every few seconds, to know when to go on. A key
        needs the scope `read`, or `play` with `Player-Id`.
      security:
      - {key: [read]}
      - {token: []}
      parameters:
      - {$ref: '#/components/parameters/Player-Id'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Maintenance'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: resume_play
      tags: [maintenance]
      summary: Resume play
      description: If play is not paused, nothing changes. Takes the operator's key, without `Player-Id`. A key
        needs the scope `manage`.
      security:
      - {key: [manage]}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Maintenance'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/status:
    get:
      operationId: get_status
      tags: [status]
      summary: See what is open, and whether the stores are well
      description: It answers even while the archive's database is down. A pause, a failing webhook and a wallet's
        pending calls are in `/v1/maintenance`, `/v1/webhooks` and `/v1/wallets`. Takes the operator's key, without
        `Player-Id`. A key needs the scope `read`.
      security:
      - {key: [read]}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/OperatorStatus'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/rulesets/{id}/odds:
    get:
      operationId: get_odds
      tags: [odds]
      summary: Read a rule set's exact odds and best play
      description: A worker's first answer for a rule set can take a second. With `rules` it gives the odds of a
        change before you make it, and stores nothing. A worker queues at most 16 of these calculations, and returns
        503 to any more. A key needs the scope `read`, or `play` with `Player-Id`.
      security:
      - {key: [read]}
      - {token: []}
      parameters:
      - {$ref: '#/components/parameters/RulesetId'}
      - in: query
        name: rules
        description: Options to override, as a JSON object such as `{"decks":2}`. Only the operator may send it.
        schema: {type: string, maxLength: 2000, pattern: '^[\t\n\r -~]*$'}
        required: false
      - {$ref: '#/components/parameters/Player-Id'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Odds'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/rounds/{id}/hint:
    get:
      operationId: get_hint
      tags: [odds]
      summary: Get a hint for your hand in turn
      description: No hidden card affects it, and it assumes that the dealer draws by the fixed rule. A banker's
        values are for each unit staked on the hands that await comparison. There are no hints for betting or insurance.
        A hint counts every card on show and the shoe's discards. It infers nothing from how others played, and
        assumes that you can afford a later double or split. If the dealer has peeked, it assumes no dealer blackjack.
        It is an estimate if the shoe could run out during the round. While you hold a face-down card, hints are
        spaced 0.1 seconds apart in each worker, so that their timing does not reveal the card. A worker queues
        at most 256 hints of each kind, face-up and face-down, and returns 503 to any more. Takes a player's token,
        or the operator's key with `Player-Id`. A key needs the scope `play`.
      security:
      - {key: [play]}
      - {token: []}
      parameters:
      - {$ref: '#/components/parameters/RoundId'}
      - {$ref: '#/components/parameters/Player-Id'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Hint'}
        '400': {$ref: '#/components/responses/MalformedRequestOrPlayerRequired'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: |
            - `wrong_phase`: The round is in another phase.
            - `not_your_turn`: It is someone else's turn.
            - `not_seated`: The player has no seat at the table.
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:wrong_phase
                title: The round is in another phase
                status: 409
                code: wrong_phase
                detail: What to do next, in a sentence.
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/test/shoes:
    post:
      operationId: stack_shoe
      tags: [sandbox]
      summary: Stack the next deal
      description: 'That round says `algorithm: "stacked"`, and takes no cards from a shoe that has a `cut_card`.
        You may stack more copies of a card than the decks hold. If a side bet wins only because of the extra copies,
        a player who banks has not covered that win, and pays the next best line instead. Takes the operator''s
        test key, without `Player-Id`. A key needs the scope `play`.'
      security:
      - {key: [play]}
      parameters:
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/StackShoeRequest'}
            example:
              player: ann
              hands: [[8S, 8H]]
              dealer: [TD, 7C]
              draws: [3D, TS]
      responses:
        '201':
          description: Created
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StackedShoe'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: '`player_erasing`: The player is being erased.'
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:player_erasing
                title: The player is being erased
                status: 409
                code: player_erasing
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/test/rounds/{id}/timeout:
    post:
      operationId: time_out_round
      tags: [sandbox]
      summary: Make a round's deadline pass now
      description: Takes the operator's test key, without `Player-Id`. A key needs the scope `play`.
      security:
      - {key: [play]}
      parameters:
      - {$ref: '#/components/parameters/RoundId'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Round'}
              examples:
                example: {$ref: '#/components/examples/Round'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409':
          description: '`wrong_phase`: The round is in another phase.'
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:wrong_phase
                title: The round is in another phase
                status: 409
                code: wrong_phase
                detail: What to do next, in a sentence.
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/demo/guests:
    post:
      operationId: create_guest
      tags: [play]
      summary: Get a guest's token, for test money only
      description: It answers 404 unless the server runs with `--demo`. A known `guest_pass` gets a new token for
        that guest (200). Anything else gets a new guest (201). A repeat from the same address, under the same `Idempotency-Key`,
        gets the same guest and pass, so choose a key that nobody can guess. A token lasts an hour, and a pass can
        renew it 30 times an hour.
      security: []
      parameters:
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/GuestRequest'}
            example: {}
      responses:
        '201':
          description: Created
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Guest'}
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Guest'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /play:
    get:
      operationId: get_play_page
      tags: [play]
      summary: Open the browser table
      description: Its fragment may give `token`, `game`, `table`, `code`, `tournament`, `free_bet`, `ruleset` and
        `currency`, as in `/play#token=pt_…`. The page refuses a secret key. `ruleset` is `classic` by default,
        or else the first that the token may play. `currency` is by default one that the token allows and the player
        holds, with `PLAY` last. Set the fragment again to replace the token. The player stays where they are, unless
        it names another place. An empty `table=` means solo play. Another player's token starts afresh. In a frame,
        the page exchanges messages only with its own origin and those that `BLACKJACK_CORS_ORIGINS` names. It does
        not repeat a `token.` message about the same token within two minutes. The `reason` of its `table.left`
        message is that of the `player.left` event, or `banned`.
      security: []
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            text/html:
              schema: {type: string, description: The page.}
        '400': {$ref: '#/components/responses/MalformedRequest'}
  /play/{folder}/{file}:
    get:
      operationId: get_play_file
      tags: [play]
      summary: Read one of the browser table's own files
      security: []
      parameters:
      - in: path
        name: folder
        schema: {type: string, minLength: 1}
        required: true
      - in: path
        name: file
        schema: {type: string, minLength: 1}
        required: true
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            text/javascript:
              schema: {type: string, description: A module.}
            text/css:
              schema: {type: string, description: A style sheet.}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '404': {$ref: '#/components/responses/NotFound'}
  /client.js:
    get:
      operationId: get_client
      tags: [play]
      summary: Read the JavaScript client
      description: It is one ES module with no dependency, for all that a player's token can do.
      security: []
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            text/javascript:
              schema: {type: string, description: A module.}
        '400': {$ref: '#/components/responses/MalformedRequest'}
  /:
    get:
      operationId: get_front_page
      tags: [docs]
      summary: Open the page that leads to the table and the docs
      security: []
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            text/html:
              schema: {type: string, description: The page.}
        '400': {$ref: '#/components/responses/MalformedRequest'}
  /docs:
    get:
      operationId: get_docs_page
      tags: [docs]
      summary: Open the interactive API docs
      security: []
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            text/html:
              schema: {type: string, description: The page.}
        '400': {$ref: '#/components/responses/MalformedRequest'}
  /docs/{file}:
    get:
      operationId: get_docs_file
      tags: [docs]
      summary: Read one of that page's own files
      security: []
      parameters:
      - in: path
        name: file
        schema: {type: string, minLength: 1}
        required: true
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            text/javascript:
              schema: {type: string, description: A script.}
            text/css:
              schema: {type: string, description: A style sheet.}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '404': {$ref: '#/components/responses/NotFound'}
  /healthz:
    get:
      operationId: check_health
      tags: [service]
      summary: Check that the worker is alive
      security: []
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Health'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
  /readyz:
    get:
      operationId: check_ready
      tags: [service]
      summary: Check that the worker can write to Redis, and that the server is not about to stop
      description: It stays 200 when Redis is at `maxmemory`, because reads still work. On a cluster, one working
        shard is enough.
      security: []
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Health'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /openapi.yaml:
    get:
      operationId: get_contract_as_yaml
      tags: [service]
      summary: Read this contract as YAML
      security: []
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/yaml:
              schema: {description: OpenAPI 3.1.}
        '400': {$ref: '#/components/responses/MalformedRequest'}
  /openapi.json:
    get:
      operationId: get_contract_as_json
      tags: [service]
      summary: Read this contract as JSON
      security: []
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema:
                type: object
                additionalProperties: true
                description: OpenAPI 3.1.
        '400': {$ref: '#/components/responses/MalformedRequest'}
webhooks:
  delivery:
    post:
      operationId: receive_events
      tags: [webhooks]
      summary: Receive a page of the feed
      description: 'Sent to each webhook''s `url`: one at a time, in order, and at least once. Verify the signature,
        and skip an event whose `id` you have seen. A body is at most 64 KiB, unless it is a single event.'
      security: []
      parameters:
      - in: header
        name: webhook-id
        required: true
        description: Identifies the body. Two different bodies never share an id.
        schema: {type: string}
      - in: header
        name: webhook-timestamp
        required: true
        description: When this try was sent, in seconds since 1970.
        schema: {type: string}
      - in: header
        name: webhook-signature
        required: true
        description: '`v1,` and an HMAC for each secret that signs, as Standard Webhooks 1.0 says.'
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/FeedPage'}
      responses:
        2XX:
          description: Taken, if it is answered within 10 seconds. The next page follows.
        '410': {description: The webhook is paused until you resume it.}
        '413':
          description: The first half of the page is sent instead. Pages stay small for an hour.
        default:
          description: Tried again within 1 second, and then doubling up to 5 minutes. A `Retry-After` of up to
            an hour is heeded.
  wallet_balance:
    post:
      operationId: receive_balance
      tags: [wallets]
      summary: Tell a player's balance
      description: Sent to your wallet's `url` with `/balance` added. Change nothing. Give an unknown player a balance
        of 0.
      security: []
      parameters:
      - in: header
        name: webhook-id
        required: true
        description: Identifies the body. Two different bodies never share an id.
        schema: {type: string}
      - in: header
        name: webhook-timestamp
        required: true
        description: When this try was sent, in seconds since 1970.
        schema: {type: string}
      - in: header
        name: webhook-signature
        required: true
        description: '`v1,` and an HMAC for each secret that signs, as Standard Webhooks 1.0 says.'
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/WalletBalanceCall'}
      responses:
        '200':
          description: Accepted.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/WalletAcceptance'}
        default:
          description: Any other answer, or none in time. A move that needed it gets a 503, and a read shows the
            last known balance as `stale`. The player is passed over as banker.
  wallet_debit:
    post:
      operationId: receive_debit
      tags: [wallets]
      summary: Take a stake
      description: Sent to your wallet's `url` with `/debit` added. Take the amount or refuse it. No card is dealt
        for it until you accept. The player's pending credits are sent first. If a bet needs a banker's cover, both
        are debited, and if either fails the other is rolled back. A player who has 100 calls pending in a currency
        gets a 503 for a new stake in it. Each worker sends your wallet at most 32 debits and balance calls at once,
        and 32 credits and rollbacks.
      security: []
      parameters:
      - in: header
        name: webhook-id
        required: true
        description: Identifies the body. Two different bodies never share an id.
        schema: {type: string}
      - in: header
        name: webhook-timestamp
        required: true
        description: When this try was sent, in seconds since 1970.
        schema: {type: string}
      - in: header
        name: webhook-signature
        required: true
        description: '`v1,` and an HMAC for each secret that signs, as Standard Webhooks 1.0 says.'
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/WalletDebitCall'}
      responses:
        '200':
          description: Accepted.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/WalletAcceptance'}
        '402':
          description: Refused, and nothing was taken.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/WalletRefusal'}
        default:
          description: Any other answer, or none in time. The move gets a 503, and the debit is rolled back. A balance
            below 0 counts as such an answer.
  wallet_credit:
    post:
      operationId: receive_credit
      tags: [wallets]
      summary: Give what comes back
      description: Sent to your wallet's `url` with `/credit` added. Give the amount. It cannot be refused, and
        calls may arrive in any order. The move waits for it for only a tenth of the wallet timeout, and then shows
        the earlier balance. A table's events can also come before it.
      security: []
      parameters:
      - in: header
        name: webhook-id
        required: true
        description: Identifies the body. Two different bodies never share an id.
        schema: {type: string}
      - in: header
        name: webhook-timestamp
        required: true
        description: When this try was sent, in seconds since 1970.
        schema: {type: string}
      - in: header
        name: webhook-signature
        required: true
        description: '`v1,` and an HMAC for each secret that signs, as Standard Webhooks 1.0 says.'
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/WalletCreditCall'}
      responses:
        '200':
          description: Accepted.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/WalletAcceptance'}
        default:
          description: 'Any other answer, or none in time. It is sent again for ever: within 1 second, and then
            doubling up to a minute. A `Retry-After` of up to 5 minutes is heeded.'
  wallet_rollback:
    post:
      operationId: receive_rollback
      tags: [wallets]
      summary: Undo a debit
      description: Sent to your wallet's `url` with `/rollback` added. Undo that debit if you took it. If you have
        not seen it, add nothing, and refuse the debit if it arrives later.
      security: []
      parameters:
      - in: header
        name: webhook-id
        required: true
        description: Identifies the body. Two different bodies never share an id.
        schema: {type: string}
      - in: header
        name: webhook-timestamp
        required: true
        description: When this try was sent, in seconds since 1970.
        schema: {type: string}
      - in: header
        name: webhook-signature
        required: true
        description: '`v1,` and an HMAC for each secret that signs, as Standard Webhooks 1.0 says.'
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/WalletRollbackCall'}
      responses:
        '200':
          description: Accepted.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/WalletAcceptance'}
        default:
          description: 'Any other answer, or none in time. It is sent again for ever: within 1 second, and then
            doubling up to a minute. A `Retry-After` of up to 5 minutes is heeded.'
components:
  schemas:
    Access:
      type: object
      properties:
        expires_at:
          type: [string, 'null']
          format: date-time
          description: Null for a key.
        expires_in:
          type: [integer, 'null']
          description: In seconds from now, for a device whose clock is wrong.
          format: int64
        games:
          type: array
          description: The only ones that it is for. Absent if it was not given any.
          items: {type: string}
        rulesets:
          type: array
          description: The only ones that it is for. Absent if any will do.
          items: {type: string}
        currencies:
          type: array
          description: The only ones that it is for. Absent if any will do.
          items: {type: string}
        banks:
          type: array
          description: Who may bank its games. Absent if either will do.
          items: {$ref: '#/components/schemas/Bank'}
        hints: {type: boolean, description: Whether it may ask for hints.}
        display_name:
          type: [string, 'null']
          description: The name that it sits down under. Null if the player chooses.
      required: [display_name, expires_at, expires_in, hints]
    ActRequest:
      type: object
      properties:
        turn:
          type: [integer, 'null']
          description: The `you.turn` that you saw. If it has moved on, the answer is `stale_turn`.
          minimum: 0
          maximum: 9007199254740991
          format: int64
        action:
          description: One of `you.actions`.
          $ref: '#/components/schemas/Action'
        hand:
          type: [string, 'null']
          description: The `you.hand` that you saw. If it is not in turn, the answer is `stale_turn`.
          maxLength: 20
        amount:
          type: [integer, 'null']
          description: 'With `double_for_less`, what to double for: up to the bet. By default `you.costs.double`.'
          minimum: 1
          maximum: 10000000000000
          format: int64
      required: [action]
      additionalProperties: false
    Action:
      type: string
      enum: [hit, stand, double, split, surrender]
    Adjustment:
      type: object
      properties:
        reference: {type: string}
        livemode: {type: boolean}
        round: {type: string}
        player: {type: string}
        amount:
          type: integer
          description: What the house paid, in units.
          format: int64
        currency: {type: string}
        game: {type: [string, 'null'], description: The round's.}
        ruleset: {type: string, description: The round's.}
        reason:
          type: [string, 'null']
          description: Null once the player is erased, and in an export that is meant for them.
        created_at: {type: string, format: date-time}
      required: [amount, created_at, currency, game, livemode, player, reason, reference, round, ruleset]
    AdjustmentList:
      type: object
      properties:
        next_cursor:
          type: [string, 'null']
          description: Null on the last page. A page may be short without being the last.
        data:
          type: array
          description: Newest first.
          items: {$ref: '#/components/schemas/Adjustment'}
      required: [data, next_cursor]
    ArchiveRequest:
      type: object
      properties:
        archived:
          type: [boolean, 'null']
          description: True by default. False brings the rule set back.
      additionalProperties: false
    ArchiveState:
      type: string
      enum: [current, behind, stopped, unreachable, none]
    ArchiveStatus:
      type: object
      properties:
        state:
          description: '`behind` is by over a minute, or while old history is being copied. `stopped` needs a person:
            `blackjack archive status` says why. Reports answer 503 in both, and while the database is `unreachable`.
            `none` means that the service runs without an archive.'
          $ref: '#/components/schemas/ArchiveState'
        lag_seconds:
          type: [integer, 'null']
          description: The age of your oldest change that it lacks. Null if that is not known.
          format: int64
      required: [lag_seconds, state]
    Awaited:
      type: object
      properties:
        player: {type: string}
        hand:
          type: [string, 'null']
          description: A hand's id, or `dealer`. Null for betting and insurance.
      required: [hand, player]
    Balance:
      type: object
      properties:
        available: {type: integer, format: int64}
        in_play:
          type: integer
          description: Held by open rounds, as stakes or as a banker's cover, and by tournaments as buy-ins.
          format: int64
        owed:
          type: integer
          description: 'Only with an external wallet: the credits, and the rollbacks of debits that it confirmed,
            which it has yet to accept.'
          format: int64
        stale:
          type: boolean
          description: 'Only with an external wallet: it was not asked, or gave no answer, so `available` is the
            last known balance.'
      required: [available, in_play]
    Bank: {type: string, enum: [players, house]}
    BankPassedEvent:
      type: object
      properties:
        type: {type: string, const: bank.passed}
        seq:
          type: integer
          description: The table's gapless count, or a solo round's own.
          format: int64
        at: {type: string, format: date-time}
        round:
          type: [string, 'null']
          description: Null for an event of the table itself.
        player:
          type: [string, 'null']
          description: Null at an empty table.
      required: [at, player, round, seq, type]
      description: The table's `banker` has changed.
    BetOrder:
      type: object
      properties:
        amount:
          type: integer
          description: In units.
          minimum: 1
          maximum: 10000000000000
          format: int64
        box:
          type: [integer, 'null']
          description: By default, the bet's place in the list.
          minimum: 1
          maximum: 3
      required: [amount]
      additionalProperties: false
    BetRequest:
      type: object
      properties:
        turn:
          type: [integer, 'null']
          description: The `you.turn` that you saw. If it has moved on, the answer is `stale_turn`.
          minimum: 0
          maximum: 9007199254740991
          format: int64
        client_seed:
          type: [string, 'null']
          description: Your own part in the shuffle. Your last one in the round counts.
          pattern: ^[A-Za-z0-9_-]{1,64}$
        bets:
          type: [array, 'null']
          description: All your bets. An empty list clears them.
          minItems: 0
          maxItems: 3
          items: {$ref: '#/components/schemas/BetOrder'}
        amount:
          type: [integer, 'null']
          description: One bet, on box 1.
          minimum: 1
          maximum: 10000000000000
          format: int64
        repeat:
          type: [boolean, 'null']
          description: Places the bets of your last dealt round here, and its side bets unless you give others.
            It leaves out doubles, splits, insurance, and side bets on anyone who has left or now banks. It returns
            422 if the bets are outside the game's present limits.
        side_bets:
          type: [array, 'null']
          description: All your side bets.
          minItems: 0
          maxItems: 84
          items: {$ref: '#/components/schemas/SideBetOrder'}
      additionalProperties: false
      description: Takes one of `bets`, `amount` and `repeat`.
    BetsPlacedEvent:
      type: object
      properties:
        type: {type: string, const: bets.placed}
        seq:
          type: integer
          description: The table's gapless count, or a solo round's own.
          format: int64
        at: {type: string, format: date-time}
        round:
          type: [string, 'null']
          description: Null for an event of the table itself.
        player: {type: string}
        bets:
          type: array
          items: {$ref: '#/components/schemas/PlacedBet'}
        side_bets:
          type: array
          items: {$ref: '#/components/schemas/SideBet'}
      required: [at, bets, player, round, seq, side_bets, type]
      description: These replace all the player's bets and side bets.
    BotRequest:
      type: object
      properties:
        display_name:
          type: [string, 'null']
          description: What the others see. It is ignored if your token has one. It is normalised and loses its
            invisible characters, and must not then be blank.
          maxLength: 40
        bank_limit:
          type: [integer, 'null']
          description: The most that you risk in one round as banker; 0 never banks. Required in live mode.
          minimum: 0
          maximum: 10000000000000
          format: int64
        player:
          type: [string, 'null']
          description: Whose wallet it plays from. Only the operator may say, and in live mode must. In test mode
            the default is one of `sandbox_bot_1` to `sandbox_bot_50`, which are topped up with `PLAY` only.
          pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,127}$
        amount:
          type: [integer, 'null']
          description: What it bets each round. By default the rule set's `min_bet`, which is also the most for
            a live bot where players bank.
          minimum: 1
          maximum: 10000000000000
          format: int64
      additionalProperties: false
    BotRevenue:
      type: object
      properties:
        rounds:
          type: integer
          description: Settled rounds that at least one of them bet in or banked.
          format: int64
        players:
          type: [integer, 'null']
          description: How many different ones played in this period, currency and game. Null if they were not counted.
          format: int64
        staked:
          type: integer
          description: On hands, side bets and insurance. A banker's cover is no stake.
          format: int64
        returned:
          type: integer
          description: What came back on those stakes before any rake, the stakes included.
          format: int64
        rake:
          type: integer
          description: What they paid on their wins where players banked.
          format: int64
        adjustments:
          type: integer
          description: What the house paid them in adjustments that were made in this period.
          format: int64
        house_net:
          type: integer
          description: '`staked` less `returned` where the house banked, plus `rake`, less `adjustments`.'
          format: int64
        net:
          type: integer
          description: What the bots won in rounds, from the house and from people, as bettors and as bankers.
          format: int64
      required: [adjustments, house_net, net, players, rake, returned, rounds, staked]
    CardDealtEvent:
      type: object
      properties:
        type: {type: string, const: card.dealt}
        seq:
          type: integer
          description: The table's gapless count, or a solo round's own.
          format: int64
        at: {type: string, format: date-time}
        round:
          type: [string, 'null']
          description: Null for an event of the table itself.
        hand: {type: string, description: 'A hand''s id, or `dealer`.'}
        card:
          type: [string, 'null']
          description: Null if you may not see it.
          pattern: ^[A2-9TJQK][SHDC]$
        total:
          type: [integer, 'null']
          description: The hand's, with this card. The dealer's counts the cards shown.
          format: int64
        hard_total: {type: [integer, 'null'], format: int64}
      required: [at, card, hand, hard_total, round, seq, total, type]
      description: A card is added to the end of a hand.
    CardRevealedEvent:
      type: object
      properties:
        type: {type: string, const: card.revealed}
        seq:
          type: integer
          description: The table's gapless count, or a solo round's own.
          format: int64
        at: {type: string, format: date-time}
        round:
          type: [string, 'null']
          description: Null for an event of the table itself.
        hand: {type: string, description: 'A hand''s id, or `dealer`.'}
        card: {type: string, pattern: '^[A2-9TJQK][SHDC]$'}
        total:
          type: integer
          description: The hand's, with this card. The dealer's counts the cards shown.
          format: int64
        hard_total: {type: integer, format: int64}
      required: [at, card, hand, hard_total, round, seq, total, type]
      description: A hand's first card, or the hole card, turns over.
    ChangeGameRequest:
      type: object
      properties:
        hints:
          type: [boolean, 'null']
          description: Whether its players may ask for hints. True for a new game, by default.
        enabled:
          type: [boolean, 'null']
          description: A disabled game takes no new rounds, tables or seats. True for a new game, by default.
        metadata:
          type: [object, 'null']
          description: 'Your own notes: up to 20 strings, under keys of up to 40 characters. Players do not see
            a game''s. A change replaces them all.'
          maxProperties: 20
          additionalProperties: {type: string, maxLength: 500}
        allow_player_edge:
          type: [boolean, 'null']
          description: Accepts new rules whose main bet, insurance or any side bet favours the player. Only a live
            game that the house banks needs it.
        version:
          type: [integer, 'null']
          description: The one that you read. If it is stale, the answer is `version_conflict`.
          minimum: 0
          maximum: 9007199254740991
          format: int64
        name:
          type: [string, 'null']
          description: What the lobby shows.
          maxLength: 100
        ruleset:
          type: [string, 'null']
          description: Another rule set to build on, which keeps the game's overrides. Or a rule set of the game's
            own from an earlier version, to go back to those rules.
          pattern: ^[a-z0-9_-]{1,64}(\.[0-9a-f]{12})?$
        rules:
          description: The options to change. The others stay.
          anyOf:
          - {$ref: '#/components/schemas/RuleOptions'}
          - {type: 'null'}
        id:
          type: [string, 'null']
          description: It never changes, so it must be the game's own.
          pattern: ^[a-z0-9_-]{1,64}$
        currency:
          type: [string, 'null']
          description: It never changes, so it must be the game's own.
          pattern: ^[A-Z0-9_]{2,12}$
        bank:
          description: It never changes, so it must be the game's own.
          anyOf:
          - {$ref: '#/components/schemas/Bank'}
          - {type: 'null'}
        base:
          type: [string, 'null']
          description: It must be the game's own. To change it, send `ruleset`.
          pattern: ^[a-z0-9_-]{1,64}$
        livemode:
          description: Ignored, so that a game can be sent back as it was read.
        overridden:
          description: Ignored, so that a game can be sent back as it was read.
        text:
          description: Ignored, so that a game can be sent back as it was read.
        dealer_rule:
          description: Ignored, so that a game can be sent back as it was read.
        created_at:
          description: Ignored, so that a game can be sent back as it was read.
        updated_at:
          description: Ignored, so that a game can be sent back as it was read.
        updated_by:
          description: Ignored, so that a game can be sent back as it was read.
      additionalProperties: false
      description: What is left out stays as it is.
    ChartPlay:
      type: object
      properties:
        up:
          type: string
          description: 'The dealer''s up card: `2` to `9`, `T` for any ten-value, or `A`.'
        actions:
          type: array
          description: 'Best first: take the first that is legal.'
          items: {$ref: '#/components/schemas/Action'}
      required: [actions, up]
    ClientSeed:
      type: object
      properties:
        player: {type: string}
        seed: {type: string}
      required: [player, seed]
    ConsoleLink:
      type: object
      properties:
        url:
          type: string
          description: Redirect the person here. It signs in whoever opens it first, so treat it as a secret. To
            open a particular page after signing in, append its path, as in `&next=/console/players/ann`.
        expires_at: {type: string, format: date-time}
      required: [expires_at, url]
    CreateAdjustmentRequest:
      type: object
      properties:
        reference:
          type: string
          description: Your own id for it. It works once, for ever. A transfer may have the same one.
          pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,254}$
        player:
          type: string
          description: One who bet in the round, or banked it.
          pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,127}$
        amount:
          type: integer
          description: In units of the round's currency.
          minimum: 1
          maximum: 10000000000000
          format: int64
        reason:
          type: string
          description: Your own note, which cannot be blank. The player never sees it.
          maxLength: 500
      required: [amount, player, reason, reference]
      additionalProperties: false
    CreateConsoleLinkRequest:
      type: object
      properties:
        name:
          type: [string, 'null']
          description: Who the link is for. The feed records it as `actor.name`, beside the key's. It is normalised
            and loses its invisible characters, and must not then be blank.
          maxLength: 40
        scopes:
          type: [array, 'null']
          description: What they may do. Your key must have each. By default, all of its own.
          minItems: 1
          maxItems: 20
          items: {$ref: '#/components/schemas/Scope'}
      additionalProperties: false
    CreateGameRequest:
      type: object
      properties:
        hints:
          type: [boolean, 'null']
          description: Whether its players may ask for hints. True for a new game, by default.
        enabled:
          type: [boolean, 'null']
          description: A disabled game takes no new rounds, tables or seats. True for a new game, by default.
        metadata:
          type: [object, 'null']
          description: 'Your own notes: up to 20 strings, under keys of up to 40 characters. Players do not see
            a game''s. A change replaces them all.'
          maxProperties: 20
          additionalProperties: {type: string, maxLength: 500}
        allow_player_edge:
          type: [boolean, 'null']
          description: Accepts new rules whose main bet, insurance or any side bet favours the player. Only a live
            game that the house banks needs it.
        id:
          type: string
          description: Your own id for it, which never changes.
          pattern: ^[a-z0-9_-]{1,64}$
        name:
          type: string
          description: What the lobby shows.
          maxLength: 100
        ruleset:
          type: string
          description: The rule set to build on.
          pattern: ^[a-z0-9_-]{1,64}$
        currency:
          type: string
          description: It never changes.
          pattern: ^[A-Z0-9_]{2,12}$
        bank:
          description: It never changes. `house` by default. A game that `players` bank needs a table.
          anyOf:
          - {$ref: '#/components/schemas/Bank'}
          - {type: 'null'}
        rules:
          description: The options to override.
          anyOf:
          - {$ref: '#/components/schemas/RuleOptions'}
          - {type: 'null'}
      required: [currency, id, name, ruleset]
      additionalProperties: false
    CreateKeyRequest:
      type: object
      properties:
        name:
          type: [string, 'null']
          description: 'Who or what holds the key, for the feed''s `key_name`: 1 to 64 printable characters, with
            no space at either end.'
          maxLength: 64
        scopes:
          type: array
          description: What it may do. Your own key must have each of them.
          minItems: 1
          maxItems: 20
          items: {$ref: '#/components/schemas/Scope'}
        expires_at:
          description: An RFC 3339 time, or a UTC day for its start. No later than your own key's, which is the
            default.
          type: [string, 'null']
      required: [scopes]
      additionalProperties: false
    CreateRoundRequest:
      type: object
      properties:
        turn:
          type: [integer, 'null']
          description: The `you.turn` that you saw. If it has moved on, the answer is `stale_turn`.
          minimum: 0
          maximum: 9007199254740991
          format: int64
        client_seed:
          type: [string, 'null']
          description: Your own part in the shuffle. Your last one in the round counts.
          pattern: ^[A-Za-z0-9_-]{1,64}$
        bets:
          type: [array, 'null']
          description: All your bets. An empty list clears them.
          minItems: 0
          maxItems: 3
          items: {$ref: '#/components/schemas/BetOrder'}
        amount:
          type: [integer, 'null']
          description: One bet, on box 1.
          minimum: 1
          maximum: 10000000000000
          format: int64
        repeat:
          type: [boolean, 'null']
          description: Places the bets of your last dealt round here, and its side bets unless you give others.
            It leaves out doubles, splits, insurance, and side bets on anyone who has left or now banks. It returns
            422 if the bets are outside the game's present limits.
        side_bets:
          type: [array, 'null']
          description: All your side bets.
          minItems: 0
          maxItems: 84
          items: {$ref: '#/components/schemas/SideBetOrder'}
        game:
          type: [string, 'null']
          description: It gives the rules and the currency. A token for one game may leave it out.
          pattern: ^[a-z0-9_-]{1,64}$
        ruleset:
          type: [string, 'null']
          description: 'In a game, or at a table of one, the `ruleset` that you showed: if the round would have
            another, the answer is `game_changed`. Otherwise the rule set to play, `classic` by default.'
          pattern: ^[a-z0-9_-]{1,64}(\.[0-9a-f]{12})?$
        currency:
          type: [string, 'null']
          description: The game's, or else `PLAY` by default.
          pattern: ^[A-Z0-9_]{2,12}$
        table:
          type: [string, 'null']
          description: Opens this table's next round, or joins the one that is taking bets.
          maxLength: 100
        tournament:
          type: [string, 'null']
          description: Plays a solo round of this tournament, from the chips of your entry.
          pattern: ^[a-z0-9_-]{1,64}$
        free_bet:
          type: [string, 'null']
          description: An `id` from `GET /v1/me/free-bets`. One of its bets is placed on box 1 of a solo round of
            its game, in place of `amount`, `bets` or `repeat`. Any `side_bets` are your own money.
          pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,254}$
        deal:
          type: [boolean, 'null']
          description: Deals too. At a table, says that you are ready.
        server_seed_hash:
          type: [string, 'null']
          description: The hash that you saw. If another is on show, the answer is `seed_changed`. It guards a new
            round against a double tap, as `turn` guards a move.
          pattern: ^[0-9a-f]{64}$
        metadata:
          type: [object, 'null']
          description: 'Your own notes: up to 20 strings, under keys of up to 40 characters. Only a key may give
            them, but whoever can read the resource sees them.'
          maxProperties: 20
          additionalProperties: {type: string, maxLength: 500}
      additionalProperties: false
      description: Every field is optional. With a bet and `deal`, one request does the work of three.
    CreateRulesetRequest:
      type: object
      properties:
        id:
          type: string
          description: Your own name for it.
          pattern: ^[a-z0-9_-]{1,64}$
        base:
          type: [string, 'null']
          description: The rule set to start from. `classic` by default.
          pattern: ^[a-z0-9_-]{1,64}$
        rules:
          anyOf:
          - {$ref: '#/components/schemas/RuleOptions'}
          - {type: 'null'}
      required: [id]
      additionalProperties: false
    CreateTableRequest:
      type: object
      properties:
        game:
          type: [string, 'null']
          description: It gives the rules, the currency and the bank, and the table follows its changes.
          pattern: ^[a-z0-9_-]{1,64}$
        ruleset:
          type: [string, 'null']
          description: '`friends` by default. Beside `game`, the `ruleset` that you showed.'
          pattern: ^[a-z0-9_-]{1,64}(\.[0-9a-f]{12})?$
        bank:
          description: 'Who pays and collects. `players` by default: they take turns.'
          anyOf:
          - {$ref: '#/components/schemas/Bank'}
          - {type: 'null'}
        seats:
          type: [integer, 'null']
          description: 5 by default.
          minimum: 2
          maximum: 7
        currency:
          type: [string, 'null']
          description: '`PLAY` by default.'
          pattern: ^[A-Z0-9_]{2,12}$
        bet_seconds:
          type: [integer, 'null']
          description: From a round's opening to its deal, at most. 30 by default.
          minimum: 1
          maximum: 86400
        turn_seconds:
          type: [integer, 'null']
          description: For each decision. 30 by default.
          minimum: 1
          maximum: 86400
        on_timeout:
          description: What running out of time on a hand counts as. `stand` by default.
          anyOf:
          - {$ref: '#/components/schemas/TimeoutRule'}
          - {type: 'null'}
        listed:
          type: [boolean, 'null']
          description: Whether every player's list shows it. By default only those given its id can find it.
        overflow:
          type: [boolean, 'null']
          description: Whether, once full, it opens overflow tables with the same settings. False by default.
        private:
          type: [boolean, 'null']
          description: Whether players need its `invite_code` to see it or join it. False by default. A private
            table cannot be `listed`. Its overflow tables share its code.
        name: {type: [string, 'null'], maxLength: 100}
        metadata:
          type: [object, 'null']
          description: 'Your own notes: up to 20 strings, under keys of up to 40 characters. Only a key may give
            them, but whoever can read the resource sees them.'
          maxProperties: 20
          additionalProperties: {type: string, maxLength: 500}
      additionalProperties: false
    CreateTokenRequest:
      type: object
      properties:
        expires_in:
          type: [integer, 'null']
          description: In seconds. 1800 by default.
          minimum: 1
          maximum: 86400
        games:
          type: [array, 'null']
          description: The only games that it may list and play, in the order of its lobby. Each must exist. It
            takes the place of `rulesets`, `currencies` and `banks`.
          minItems: 0
          maxItems: 1000
          items: {type: string, pattern: '^[a-z0-9_-]{1,64}$'}
        rulesets:
          type: [array, 'null']
          description: The only rule sets that it may list and play. Each must exist. It then plays no game. In
            live mode give this or `games`.
          minItems: 0
          maxItems: 100
          items: {type: string, pattern: '^[a-z0-9_-]{1,64}$'}
        currencies:
          type: [array, 'null']
          description: The only currencies that it may list and play for.
          minItems: 0
          maxItems: 100
          items: {type: string, pattern: '^[A-Z0-9_]{2,12}$'}
        banks:
          type: [array, 'null']
          description: Who may bank the games that it lists and plays. Solo rounds are the house's.
          minItems: 1
          maxItems: 2
          items: {$ref: '#/components/schemas/Bank'}
        hints:
          type: [boolean, 'null']
          description: Whether it may ask for hints. True by default.
        display_name:
          type: [string, 'null']
          description: The player's name at tables, whatever they send on joining. It is normalised and loses its
            invisible characters, and must not then be blank.
          maxLength: 40
        session:
          type: [string, 'null']
          description: Your own string, which your wallet is sent with this token's stakes.
          maxLength: 255
      additionalProperties: false
    CreateTournamentRequest:
      type: object
      properties:
        id:
          type: string
          description: Your own id for it, which can be used only once.
          pattern: ^[a-z0-9_-]{1,64}$
        name:
          type: string
          description: What the lobby shows.
          maxLength: 100
        game:
          type: string
          description: A game that the house banks. It gives the rules as they are now, and the currency.
          pattern: ^[a-z0-9_-]{1,64}$
        buy_in:
          type: integer
          description: What joining costs, in units. It may be 0.
          minimum: 0
          maximum: 10000000000000
          format: int64
        stack:
          type: integer
          description: Each entrant's chips. At least the game's minimum bet.
          minimum: 1
          maximum: 1000000000000
          format: int64
        rounds:
          type: integer
          description: How many rounds each entrant may be dealt. A dealt round counts even if it is voided.
          minimum: 1
          maximum: 10000
        starts_at:
          description: When play begins, as an RFC 3339 time. It may be past, and is now by default.
          type: [string, 'null']
        ends_at:
          description: When joining and play end, as an RFC 3339 time.
          type: string
        prizes:
          type: array
          description: By place, from the first. The house keeps the rest of the pool, and pays any shortfall. Entrants
            who tie split their places' prizes evenly, rounded down.
          minItems: 0
          maxItems: 1000
          items: {$ref: '#/components/schemas/PrizeRequest'}
        max_entrants:
          type: [integer, 'null']
          description: 1000000 by default. Joining also stops before the pool would pass 10000000000000 units.
          minimum: 1
          maximum: 1000000
      required: [buy_in, ends_at, game, id, name, prizes, rounds, stack]
      additionalProperties: false
    CreateTransferRequest:
      type: object
      properties:
        reference:
          type: string
          description: Your own id for it. It works once, for ever.
          pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,254}$
        player:
          type: string
          pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,127}$
        direction:
          description: Into or out of the player's wallet.
          $ref: '#/components/schemas/Direction'
        amount:
          type: integer
          description: In units.
          minimum: 1
          maximum: 10000000000000
          format: int64
        currency:
          type: [string, 'null']
          description: '`PLAY` by default.'
          pattern: ^[A-Z0-9_]{2,12}$
        metadata:
          type: [object, 'null']
          description: 'Your own notes: up to 20 strings, under keys of up to 40 characters. Only a key may give
            them, but whoever can read the resource sees them.'
          maxProperties: 20
          additionalProperties: {type: string, maxLength: 500}
      required: [amount, direction, player, reference]
      additionalProperties: false
    CreateWebhookRequest:
      type: object
      properties:
        url:
          type: string
          description: HTTPS at a public address, unless the service allows more.
          maxLength: 2000
        types:
          type: [array, 'null']
          description: Only events of these types. By default all.
          minItems: 1
          maxItems: 100
          items: {$ref: '#/components/schemas/FeedEventType'}
        max_batch:
          type: [integer, 'null']
          description: The most events in one delivery. 100 by default.
          minimum: 1
          maximum: 1000
        headers:
          description: Up to 10 headers to send with each call, such as a gateway's `Authorization`, in 6000 ASCII
            characters. Their values are never shown. They cannot replace the service's own, or be one that frames
            a request, such as `Host`.
          type: [object, 'null']
          maxProperties: 10
          additionalProperties: {type: string, minLength: 1, maxLength: 4096}
      required: [url]
      additionalProperties: false
    CreditReason:
      type: string
      enum: [payout, refund, adjustment, prize]
    CurrencyStats:
      type: object
      properties:
        currency: {type: string}
        rounds:
          type: integer
          description: Those that they bet in or banked.
          format: int64
        rounds_banked: {type: integer, format: int64}
        hands:
          type: integer
          description: A split makes two of one.
          format: int64
        wins:
          type: integer
          description: Of their hands, blackjacks included.
          format: int64
        blackjacks:
          type: integer
          description: Those that won, even money included.
          format: int64
        pushes: {type: integer, format: int64}
        losses:
          type: integer
          description: All their other hands.
          format: int64
        staked:
          type: integer
          description: On their own hands, side bets and insurance.
          format: int64
        returned:
          type: integer
          description: What came back on those stakes, the stakes included.
          format: int64
        rake:
          type: integer
          description: What they paid on their wins where players banked.
          format: int64
        net:
          type: integer
          description: '`returned` less `staked`, and what they won or lost as the banker, less `rake`.'
          format: int64
        best_round:
          type: integer
          description: Their highest net in one round. It is negative if they lost them all.
          format: int64
      required: [best_round, blackjacks, currency, hands, losses, net, pushes, rake, returned, rounds, rounds_banked,
        staked, wins]
    DaySummary:
      type: object
      properties:
        rounds:
          type: integer
          description: Those that were settled. A void round and a round of a free bet do not count.
          format: int64
        staked:
          type: integer
          description: On hands, side bets and insurance. A banker's cover is no stake.
          format: int64
        returned:
          type: integer
          description: What came back on those stakes, the stakes included.
          format: int64
        adjustments:
          type: integer
          description: What the house paid to compensate players. It counts on the day that it was paid.
          format: int64
        free_bet_cost:
          type: integer
          description: What free stakes won. It is no part of `returned`.
          format: int64
        tournament_buy_ins:
          type: integer
          description: A buy-in counts when its tournament pays out. A refunded one never does.
          format: int64
        tournament_prizes: {type: integer, format: int64}
        house_net:
          type: integer
          description: '`staked` less `returned` where the house banked, plus any rake and `tournament_buy_ins`,
            less `adjustments`, `free_bet_cost` and `tournament_prizes`.'
          format: int64
        day: {type: string, description: 'A UTC day, as 2030-01-31.'}
        currency: {type: string}
        deposits:
          type: integer
          description: Transfers in. Debits of your own wallet do not count.
          format: int64
        withdrawals:
          type: integer
          description: Transfers out. Credits to your own wallet do not count.
          format: int64
        grants:
          type: integer
          description: Test money given to new players, and to the sandbox's bots.
          format: int64
        by_ruleset:
          type: object
          description: By the rule set's id.
          additionalProperties: {$ref: '#/components/schemas/PlaySummary'}
      required: [adjustments, by_ruleset, currency, day, deposits, free_bet_cost, grants, house_net, returned, rounds,
        staked, tournament_buy_ins, tournament_prizes, withdrawals]
    Deadline:
      type: object
      properties:
        at: {type: string, format: date-time}
        in_ms:
          type: integer
          description: 'Count down from this: it does not depend on your own clock.'
          format: int64
      required: [at, in_ms]
    DealRequest:
      type: object
      properties:
        turn:
          type: [integer, 'null']
          description: The `you.turn` that you saw. If it has moved on, the answer is `stale_turn`.
          minimum: 0
          maximum: 9007199254740991
          format: int64
        client_seed:
          type: [string, 'null']
          description: Your own part in the shuffle. Your last one in the round counts.
          pattern: ^[A-Za-z0-9_-]{1,64}$
      additionalProperties: false
    Dealer:
      type: object
      properties:
        player:
          type: [string, 'null']
          description: The banker, or null for the house.
        cards:
          type: array
          description: The hole card, the up card, then draws. A hidden card is null.
          items: {type: [string, 'null'], pattern: '^[A2-9TJQK][SHDC]$'}
        total:
          type: integer
          description: Of the cards shown.
          format: int64
        hard_total:
          type: integer
          description: With every ace as 1.
          format: int64
      required: [cards, hard_total, player, total]
      description: The hand that everyone plays against.
    DealerPeekedEvent:
      type: object
      properties:
        type: {type: string, const: dealer.peeked}
        seq:
          type: integer
          description: The table's gapless count, or a solo round's own.
          format: int64
        at: {type: string, format: date-time}
        round:
          type: [string, 'null']
          description: Null for an event of the table itself.
        blackjack: {type: boolean}
      required: [at, blackjack, round, seq, type]
      description: The dealer has looked at the hole card.
    DebitReason:
      type: string
      enum: [bet, double, split, insurance, cover, buy_in]
    Decider: {type: string, enum: [player, timeout, operator]}
    Decision:
      type: string
      enum: [hit, stand, double, split, surrender, quit]
    DeletedWebhook:
      type: object
      properties:
        id: {type: string}
        deleted: {type: boolean}
      required: [deleted, id]
    Direction: {type: string, enum: [in, out]}
    DisqualifyRequest:
      type: object
      properties:
        player:
          type: string
          pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,127}$
        reason:
          type: string
          description: In your own words. No player sees it.
          maxLength: 500
      required: [player, reason]
      additionalProperties: false
    DoubleRule: {type: string, enum: [any, 9-11, 10-11, none]}
    EdgeReport:
      type: object
      properties:
        data:
          type: array
          description: By currency, and then by rule set.
          items: {$ref: '#/components/schemas/GameEdge'}
      required: [data]
    EndReason:
      type: string
      enum: [played, banker_quit, no_bets, expired, banker_left, operator, restarted]
    EntryStatus:
      type: string
      enum: [playing, out_of_chips, done, disqualified, suspended]
    Erasure:
      type: object
      properties:
        id: {type: string}
        alias:
          type: string
          description: What will stand in place of the id.
        erase_after:
          type: string
          format: date-time
          description: It is carried out soon after this, once their history has left Redis.
      required: [alias, erase_after, id]
    Event:
      description: Something that happened, as you could see it then. Skip a type that you do not know.
      oneOf:
      - {$ref: '#/components/schemas/RoundOpenedEvent'}
      - {$ref: '#/components/schemas/BetsPlacedEvent'}
      - {$ref: '#/components/schemas/PlayerReadyEvent'}
      - {$ref: '#/components/schemas/CardDealtEvent'}
      - {$ref: '#/components/schemas/CardRevealedEvent'}
      - {$ref: '#/components/schemas/InsuranceOfferedEvent'}
      - {$ref: '#/components/schemas/InsuranceAnsweredEvent'}
      - {$ref: '#/components/schemas/DealerPeekedEvent'}
      - {$ref: '#/components/schemas/TurnStartedEvent'}
      - {$ref: '#/components/schemas/HandActedEvent'}
      - {$ref: '#/components/schemas/HandFinishedEvent'}
      - {$ref: '#/components/schemas/HandSettledEvent'}
      - {$ref: '#/components/schemas/SideBetSettledEvent'}
      - {$ref: '#/components/schemas/FreeBetSettledEvent'}
      - {$ref: '#/components/schemas/RoundEndedEvent'}
      - {$ref: '#/components/schemas/PlayerJoinedEvent'}
      - {$ref: '#/components/schemas/PlayerUpdatedEvent'}
      - {$ref: '#/components/schemas/PlayerLeftEvent'}
      - {$ref: '#/components/schemas/BankPassedEvent'}
      - {$ref: '#/components/schemas/TableUpdatedEvent'}
      - {$ref: '#/components/schemas/TableClosedEvent'}
      discriminator:
        propertyName: type
        mapping:
          round.opened: '#/components/schemas/RoundOpenedEvent'
          bets.placed: '#/components/schemas/BetsPlacedEvent'
          player.ready: '#/components/schemas/PlayerReadyEvent'
          card.dealt: '#/components/schemas/CardDealtEvent'
          card.revealed: '#/components/schemas/CardRevealedEvent'
          insurance.offered: '#/components/schemas/InsuranceOfferedEvent'
          insurance.answered: '#/components/schemas/InsuranceAnsweredEvent'
          dealer.peeked: '#/components/schemas/DealerPeekedEvent'
          turn.started: '#/components/schemas/TurnStartedEvent'
          hand.acted: '#/components/schemas/HandActedEvent'
          hand.finished: '#/components/schemas/HandFinishedEvent'
          hand.settled: '#/components/schemas/HandSettledEvent'
          side_bet.settled: '#/components/schemas/SideBetSettledEvent'
          free_bet.settled: '#/components/schemas/FreeBetSettledEvent'
          round.ended: '#/components/schemas/RoundEndedEvent'
          player.joined: '#/components/schemas/PlayerJoinedEvent'
          player.updated: '#/components/schemas/PlayerUpdatedEvent'
          player.left: '#/components/schemas/PlayerLeftEvent'
          bank.passed: '#/components/schemas/BankPassedEvent'
          table.updated: '#/components/schemas/TableUpdatedEvent'
          table.closed: '#/components/schemas/TableClosedEvent'
    EventList:
      type: object
      properties:
        data:
          type: array
          description: Oldest first.
          items: {$ref: '#/components/schemas/Event'}
      required: [data]
    ExcludeRequest:
      type: object
      properties:
        until:
          description: An RFC 3339 time, or the last UTC day.
          type: [string, 'null']
        forever:
          type: [boolean, 'null']
          description: It can never be undone.
        reason:
          type: [string, 'null']
          description: Your own note. The player never sees it. Without it, an exclusion that is lengthened keeps
            its own.
          maxLength: 500
        eject:
          type: [boolean, 'null']
          description: Also revoke their tokens, and kick them from every table with no penalty. A hand that has
            been dealt is finished for them, and they leave when the round ends.
      additionalProperties: false
      description: 'Takes one of `until` and `forever: true`.'
    ExportedEntry:
      type: object
      properties:
        display_name:
          type: [string, 'null']
          description: Someone's own text. Show it as text.
        status:
          description: '`playing` while there is a round to play. `out_of_chips` cannot cover the minimum bet, and
            `done` has no rounds or no time left: both keep their rank. `disqualified` and `suspended` have none.
            A suspension shows only once the tournament has ended.'
          $ref: '#/components/schemas/EntryStatus'
        chips:
          type: integer
          description: With any that are staked on the open round.
          format: int64
        rounds_played:
          type: integer
          description: How many have been dealt.
          format: int64
        rounds_left: {type: integer, format: int64}
        rank:
          type: [integer, 'null']
          description: One more than the number of ranked entrants with more chips. Null before the first deal,
            for someone who is disqualified or suspended, and in a cancelled tournament.
          format: int64
        prize:
          type: [integer, 'null']
          description: In the tournament's currency. Null until the ranks are fixed.
          format: int64
        id:
          type: string
          description: The ledger and an external wallet give it as the `round` of the buy-in and the prize.
        tournament: {type: string}
        player: {type: string}
        in_play:
          type: integer
          description: The part of `chips` that is staked on the open round.
          format: int64
        refund:
          type: integer
          description: What has been paid back, if the tournament is cancelled.
          format: int64
        round:
          type: [string, 'null']
          description: The id of the open round, if there is one.
        next_server_seed_hash: {type: string, description: For the entry's next round.}
        joined_at: {type: string, format: date-time}
        ends_at:
          type: string
          format: date-time
          description: The tournament's.
        ends_in_ms:
          type: integer
          description: The time left, by the server's clock.
          format: int64
        reason:
          type: [string, 'null']
          description: Why they were disqualified. Null without `full`.
      required: [chips, display_name, ends_at, ends_in_ms, id, in_play, joined_at, next_server_seed_hash, player,
        prize, rank, reason, refund, round, rounds_left, rounds_played, status, tournament]
    Fairness:
      type: object
      properties:
        algorithm:
          description: '`stacked` is a test shoe. In `hmac-sha256-v1` the shoe''s N cards start in order: deck by
            deck, suits `SHDC`, ranks `A23456789TJQK`. Block b = 0, 1, 2… is the HMAC-SHA256 of `SEEDS:b` under
            the server seed''s text, where SEEDS is the client seeds joined by commas. The blocks are one stream
            of big-endian 32-bit words. For the i-th `card.dealt`, from 0, with m = N - i: take words until one,
            w, is below 2^32 - (2^32 mod m), swap places i and i + (w mod m), and deal place i. If the shoe runs
            out, a whole fresh one follows: i starts again at 0, and the words go on. `hmac-sha256-discards-v1`
            is the same, but leaves out of the starting order the first so many copies of each card that `shoe.discards`
            gives.'
          $ref: '#/components/schemas/ShuffleAlgorithm'
        decks: {type: integer, format: int64}
        server_seed_hash:
          type: string
          description: The SHA-256 of the server seed's text.
        server_seed:
          type: [string, 'null']
          description: Revealed when the round ends, unless its `end_reason` is `restarted`.
        client_seeds:
          type: array
          description: In seat order.
          items: {$ref: '#/components/schemas/ClientSeed'}
        next_server_seed_hash:
          type: string
          description: For the next round of this player, this table, or this tournament entry.
      required: [algorithm, client_seeds, decks, next_server_seed_hash, server_seed, server_seed_hash]
      description: What it takes to check the shuffle, once the round has ended.
    FeedActor:
      type: object
      properties:
        type:
          description: '`clock` is a deadline, and `system` a command or the service itself.'
          $ref: '#/components/schemas/FeedActorType'
        key: {type: [string, 'null'], description: The key's id.}
        name:
          type: [string, 'null']
          description: The person at the console, if they came in by a link that named them.
        player:
          type: [string, 'null']
          description: Whose token it was, or whom the key acted for.
        request_id:
          type: [string, 'null']
          description: The `Request-Id` of the request.
        key_name:
          type: [string, 'null']
          description: The key's name, even if it has since been revoked.
      required: [key, key_name, name, player, request_id, type]
      description: Who made a change. A field is null if it does not apply, or was not recorded.
    FeedActorType: {type: string, enum: [key, token, clock, system]}
    FeedAdjustmentCreated:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: adjustment.created}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/Adjustment'}
      required: [actor, at, data, id, livemode, seq, type]
      description: The house has compensated a player of an ended round.
    FeedBookRebuilt:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: book.rebuilt}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedBookRebuiltData'}
      required: [actor, at, data, id, livemode, seq, type]
      description: Redis was rebuilt from the archive. Whatever the feed lacks did not happen. Nobody is seated,
        and tokens no longer work. Each round that was open has just had a `round.ended` that refunds it.
    FeedBookRebuiltData:
      type: object
      properties:
        ledger_seq:
          type: integer
          description: The last ledger row that the archive had.
          format: int64
        last_commit_at:
          type: [string, 'null']
          format: date-time
          description: When the last commit that the archive had was made.
        refunded_rounds:
          type: integer
          description: How many rounds were open.
          format: int64
      required: [last_commit_at, ledger_seq, refunded_rounds]
    FeedBookRewound:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: book.rewound}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedBookRewoundData'}
      required: [actor, at, data, id, livemode, seq, type]
      description: Redis has gone back in time, and what it lost did not happen. A great loss takes several of these.
    FeedBookRewoundData:
      type: object
      properties:
        ledger_seq:
          type: integer
          description: The last ledger row that Redis kept.
          format: int64
        rounds:
          type: array
          description: The ids of the rounds whose end was lost. Each may end again.
          items: {type: string}
        transfers:
          type: array
          description: The references of the transfers that were lost. Each may be used again.
          items: {type: string}
        adjustments:
          type: array
          description: The same for adjustments. An event from release 1.1 lacks it.
          items: {type: string}
        free_bets:
          type: array
          description: The same for grants of free bets.
          items: {type: string}
      required: [ledger_seq, rounds, transfers]
    FeedEvent:
      description: Something that happened in your book, and who did it. Skip a type that you do not know.
      oneOf:
      - {$ref: '#/components/schemas/FeedRoundEnded'}
      - {$ref: '#/components/schemas/FeedRoundDamaged'}
      - {$ref: '#/components/schemas/FeedTurnAwaited'}
      - {$ref: '#/components/schemas/FeedTableCreated'}
      - {$ref: '#/components/schemas/FeedTableUpdated'}
      - {$ref: '#/components/schemas/FeedTableInviteReplaced'}
      - {$ref: '#/components/schemas/FeedTableClosed'}
      - {$ref: '#/components/schemas/FeedTableJoined'}
      - {$ref: '#/components/schemas/FeedTableLeft'}
      - {$ref: '#/components/schemas/FeedTransferCreated'}
      - {$ref: '#/components/schemas/FeedTransferDamaged'}
      - {$ref: '#/components/schemas/FeedAdjustmentCreated'}
      - {$ref: '#/components/schemas/FeedFreeBetGranted'}
      - {$ref: '#/components/schemas/FeedFreeBetRevoked'}
      - {$ref: '#/components/schemas/FeedPlayerSuspended'}
      - {$ref: '#/components/schemas/FeedPlayerExcluded'}
      - {$ref: '#/components/schemas/FeedPlayerLimitsChanged'}
      - {$ref: '#/components/schemas/FeedPlayerReinstated'}
      - {$ref: '#/components/schemas/FeedPlayerBanned'}
      - {$ref: '#/components/schemas/FeedPlayerUnbanned'}
      - {$ref: '#/components/schemas/FeedPlayerTokensRevoked'}
      - {$ref: '#/components/schemas/FeedPlayerErased'}
      - {$ref: '#/components/schemas/FeedPlayerReapplied'}
      - {$ref: '#/components/schemas/FeedGameCreated'}
      - {$ref: '#/components/schemas/FeedGameUpdated'}
      - {$ref: '#/components/schemas/FeedTournamentCreated'}
      - {$ref: '#/components/schemas/FeedTournamentJoined'}
      - {$ref: '#/components/schemas/FeedTournamentDisqualified'}
      - {$ref: '#/components/schemas/FeedTournamentPrizePaid'}
      - {$ref: '#/components/schemas/FeedTournamentFinished'}
      - {$ref: '#/components/schemas/FeedTournamentCancelled'}
      - {$ref: '#/components/schemas/FeedTournamentRefunded'}
      - {$ref: '#/components/schemas/FeedRulesetCreated'}
      - {$ref: '#/components/schemas/FeedRulesetArchived'}
      - {$ref: '#/components/schemas/FeedMaintenanceStarted'}
      - {$ref: '#/components/schemas/FeedMaintenanceEnded'}
      - {$ref: '#/components/schemas/FeedKeyCreated'}
      - {$ref: '#/components/schemas/FeedKeyRevoked'}
      - {$ref: '#/components/schemas/FeedKeyReapplied'}
      - {$ref: '#/components/schemas/FeedWebhookChanged'}
      - {$ref: '#/components/schemas/FeedWebhookTest'}
      - {$ref: '#/components/schemas/FeedWalletChanged'}
      - {$ref: '#/components/schemas/FeedWalletRolledBack'}
      - {$ref: '#/components/schemas/FeedWalletRefunded'}
      - {$ref: '#/components/schemas/FeedBookRebuilt'}
      - {$ref: '#/components/schemas/FeedBookRewound'}
      discriminator:
        propertyName: type
        mapping:
          round.ended: '#/components/schemas/FeedRoundEnded'
          round.damaged: '#/components/schemas/FeedRoundDamaged'
          turn.awaited: '#/components/schemas/FeedTurnAwaited'
          table.created: '#/components/schemas/FeedTableCreated'
          table.updated: '#/components/schemas/FeedTableUpdated'
          table.invite_replaced: '#/components/schemas/FeedTableInviteReplaced'
          table.closed: '#/components/schemas/FeedTableClosed'
          table.joined: '#/components/schemas/FeedTableJoined'
          table.left: '#/components/schemas/FeedTableLeft'
          transfer.created: '#/components/schemas/FeedTransferCreated'
          transfer.damaged: '#/components/schemas/FeedTransferDamaged'
          adjustment.created: '#/components/schemas/FeedAdjustmentCreated'
          free_bet.granted: '#/components/schemas/FeedFreeBetGranted'
          free_bet.revoked: '#/components/schemas/FeedFreeBetRevoked'
          player.suspended: '#/components/schemas/FeedPlayerSuspended'
          player.excluded: '#/components/schemas/FeedPlayerExcluded'
          player.limits_changed: '#/components/schemas/FeedPlayerLimitsChanged'
          player.reinstated: '#/components/schemas/FeedPlayerReinstated'
          player.banned: '#/components/schemas/FeedPlayerBanned'
          player.unbanned: '#/components/schemas/FeedPlayerUnbanned'
          player.tokens_revoked: '#/components/schemas/FeedPlayerTokensRevoked'
          player.erased: '#/components/schemas/FeedPlayerErased'
          player.reapplied: '#/components/schemas/FeedPlayerReapplied'
          game.created: '#/components/schemas/FeedGameCreated'
          game.updated: '#/components/schemas/FeedGameUpdated'
          tournament.created: '#/components/schemas/FeedTournamentCreated'
          tournament.joined: '#/components/schemas/FeedTournamentJoined'
          tournament.disqualified: '#/components/schemas/FeedTournamentDisqualified'
          tournament.prize_paid: '#/components/schemas/FeedTournamentPrizePaid'
          tournament.finished: '#/components/schemas/FeedTournamentFinished'
          tournament.cancelled: '#/components/schemas/FeedTournamentCancelled'
          tournament.refunded: '#/components/schemas/FeedTournamentRefunded'
          ruleset.created: '#/components/schemas/FeedRulesetCreated'
          ruleset.archived: '#/components/schemas/FeedRulesetArchived'
          maintenance.started: '#/components/schemas/FeedMaintenanceStarted'
          maintenance.ended: '#/components/schemas/FeedMaintenanceEnded'
          key.created: '#/components/schemas/FeedKeyCreated'
          key.revoked: '#/components/schemas/FeedKeyRevoked'
          key.reapplied: '#/components/schemas/FeedKeyReapplied'
          webhook.changed: '#/components/schemas/FeedWebhookChanged'
          webhook.test: '#/components/schemas/FeedWebhookTest'
          wallet.changed: '#/components/schemas/FeedWalletChanged'
          wallet.rolled_back: '#/components/schemas/FeedWalletRolledBack'
          wallet.refunded: '#/components/schemas/FeedWalletRefunded'
          book.rebuilt: '#/components/schemas/FeedBookRebuilt'
          book.rewound: '#/components/schemas/FeedBookRewound'
    FeedEventType:
      type: string
      enum: [round.ended, round.damaged, turn.awaited, table.created, table.updated, table.invite_replaced, table.closed,
        table.joined, table.left, transfer.created, transfer.damaged, adjustment.created, free_bet.granted, free_bet.revoked,
        player.suspended, player.excluded, player.limits_changed, player.reinstated, player.banned, player.unbanned,
        player.tokens_revoked, player.erased, player.reapplied, game.created, game.updated, tournament.created,
        tournament.joined, tournament.disqualified, tournament.prize_paid, tournament.finished, tournament.cancelled,
        tournament.refunded, ruleset.created, ruleset.archived, maintenance.started, maintenance.ended, key.created,
        key.revoked, key.reapplied, webhook.changed, webhook.test, wallet.changed, wallet.rolled_back, wallet.refunded,
        book.rebuilt, book.rewound]
    FeedFreeBetGranted:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: free_bet.granted}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FreeBets'}
      required: [actor, at, data, id, livemode, seq, type]
      description: A player has been given free bets. Their expiry has no event.
    FeedFreeBetRevoked:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: free_bet.revoked}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FreeBets'}
      required: [actor, at, data, id, livemode, seq, type]
      description: What was left of a grant of free bets has been taken back.
    FeedGameCreated:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: game.created}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/Game'}
      required: [actor, at, data, id, livemode, seq, type]
      description: There is a new game.
    FeedGameUpdated:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: game.updated}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/Game'}
      required: [actor, at, data, id, livemode, seq, type]
      description: A game has a new version, which may have enabled or disabled it.
    FeedKey:
      type: object
      properties:
        id: {type: string}
        name: {type: [string, 'null']}
        scopes:
          type: array
          items: {$ref: '#/components/schemas/Scope'}
        created_at: {type: string, format: date-time}
        expires_at:
          type: [string, 'null']
          format: date-time
          description: Absent from events before release 1.2.
        revoked_at: {type: [string, 'null'], format: date-time}
      required: [created_at, id, name, revoked_at, scopes]
    FeedKeyCreated:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: key.created}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedKey'}
      required: [actor, at, data, id, livemode, seq, type]
      description: There is a new key.
    FeedKeyReapplied:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: key.reapplied}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedKey'}
      required: [actor, at, data, id, livemode, seq, type]
      description: Redis went back in time and lost this key or its revocation, which has been put back from the
        archive.
    FeedKeyRevoked:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: key.revoked}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedKey'}
      required: [actor, at, data, id, livemode, seq, type]
      description: A key has been revoked.
    FeedMaintenanceEnded:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: maintenance.ended}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedMaintenanceEndedData'}
      required: [actor, at, data, id, livemode, seq, type]
      description: Play has resumed.
    FeedMaintenanceEndedData:
      type: object
      properties:
        message: {type: [string, 'null']}
        since: {type: string, format: date-time}
        until:
          type: string
          format: date-time
          description: When it resumed.
      required: [message, since, until]
    FeedMaintenanceStarted:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: maintenance.started}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedMaintenanceStartedData'}
      required: [actor, at, data, id, livemode, seq, type]
      description: Play is paused, or the pause has a new `message` or `until`.
    FeedMaintenanceStartedData:
      type: object
      properties:
        message: {type: [string, 'null']}
        since: {type: string, format: date-time}
        until:
          type: [string, 'null']
          format: date-time
          description: When play will resume by itself.
      required: [message, since, until]
    FeedPage:
      type: object
      properties:
        data:
          type: array
          description: Oldest first, unless `order` is `desc`.
          items: {$ref: '#/components/schemas/FeedEvent'}
        next_after:
          type: integer
          description: Send it as `after`. It moves on even when nothing matches.
          format: int64
        has_more:
          type: boolean
          description: Whether there is more to look through. It comes with `key`, `actor_name`, `since`, `until`
            or `order=desc`.
      required: [data, next_after]
    FeedPlayerBanned:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: player.banned}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedPlayerBannedData'}
      required: [actor, at, data, id, livemode, seq, type]
      description: A player is banned from a table, and from the rest of its table group.
    FeedPlayerBannedData:
      type: object
      properties:
        player: {type: string}
        table:
          type: string
          description: For a table group, its first table.
      required: [player, table]
    FeedPlayerErased:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: player.erased}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedPlayerErasedData'}
      required: [actor, at, data, id, livemode, seq, type]
      description: An erasure is done.
    FeedPlayerErasedData:
      type: object
      properties:
        player:
          type: string
          description: The alias, which earlier events now show too.
      required: [player]
    FeedPlayerExcluded:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: player.excluded}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedSuspension'}
      required: [actor, at, data, id, livemode, seq, type]
      description: A player is excluded, or their exclusion has changed.
    FeedPlayerLimitsChanged:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: player.limits_changed}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedPlayerLimitsChangedData'}
      required: [actor, at, data, id, livemode, seq, type]
      description: A loss limit has been set, or a looser one asked for. Its taking hold later has no event.
    FeedPlayerLimitsChangedData:
      type: object
      properties:
        player: {type: string}
        currency: {type: string}
        limits:
          description: As they stood just afterwards.
          $ref: '#/components/schemas/LossLimits'
      required: [currency, limits, player]
    FeedPlayerReapplied:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: player.reapplied}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedPlayerReappliedData'}
      required: [actor, at, data, id, livemode, seq, type]
      description: Redis went back in time and lost changes to this player, which have been applied again from the
        archive. Read the player for how they stand now.
    FeedPlayerReappliedData:
      type: object
      properties:
        player: {type: string}
        changes:
          type: array
          description: What was set, changed or lifted again. `tokens` is their revocation.
          items: {$ref: '#/components/schemas/ReappliedChange'}
      required: [changes, player]
    FeedPlayerReinstated:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: player.reinstated}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedPlayerReinstatedData'}
      required: [actor, at, data, id, livemode, seq, type]
      description: A suspension has been lifted before its time.
    FeedPlayerReinstatedData:
      type: object
      properties:
        player: {type: string}
      required: [player]
    FeedPlayerSuspended:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: player.suspended}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedSuspension'}
      required: [actor, at, data, id, livemode, seq, type]
      description: A player is suspended. With `firm`, a suspension has been lifted, and this exclusion is what
        stays.
    FeedPlayerTokensRevoked:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: player.tokens_revoked}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedPlayerTokensRevokedData'}
      required: [actor, at, data, id, livemode, seq, type]
      description: All of a player's tokens have been revoked.
    FeedPlayerTokensRevokedData:
      type: object
      properties:
        player: {type: string}
      required: [player]
    FeedPlayerUnbanned:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: player.unbanned}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedPlayerUnbannedData'}
      required: [actor, at, data, id, livemode, seq, type]
      description: A ban has been lifted.
    FeedPlayerUnbannedData:
      type: object
      properties:
        player: {type: string}
        table:
          type: string
          description: For a table group, its first table.
      required: [player, table]
    FeedRoundDamaged:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: round.damaged}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedRoundDamagedData'}
      required: [actor, at, data, id, livemode, seq, type]
      description: A round has ended, but its record cannot be read. This comes in place of its `round.ended`, also
        to those who asked only for that type. Once the record is repaired, the original event appears at the same
        `seq`, with another `id`.
    FeedRoundDamagedData:
      type: object
      properties:
        id: {type: string, description: The round's id.}
      required: [id]
    FeedRoundEnded:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: round.ended}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/Round'}
      required: [actor, at, data, id, livemode, seq, type]
      description: A round is settled or void. It reads as it did to a spectator at its end.
    FeedRulesetArchived:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: ruleset.archived}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/Ruleset'}
      required: [actor, at, data, id, livemode, seq, type]
      description: 'A rule set has been archived, or brought back: `archived` says which.'
    FeedRulesetCreated:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: ruleset.created}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/Ruleset'}
      required: [actor, at, data, id, livemode, seq, type]
      description: There is a new rule set.
    FeedSuspension:
      type: object
      properties:
        since: {type: string, format: date-time}
        until:
          type: [string, 'null']
          format: date-time
          description: Null until it is lifted, or if it is firm, for ever.
        firm:
          type: boolean
          description: Whether it is an exclusion, which nobody can shorten or lift.
        reason:
          type: [string, 'null']
          description: Null once the player is erased.
        player: {type: string}
      required: [firm, player, reason, since, until]
    FeedTable:
      type: object
      properties:
        id:
          type: string
          description: Unguessable. It serves as the invitation, unless the table is private.
        name:
          type: [string, 'null']
          description: Someone's own text. Show it as text.
        game:
          type: [string, 'null']
          description: Null for a table that was created with a rule set and no game.
        ruleset:
          type: string
          description: At a table of a game, it follows the game's between rounds.
        bank: {$ref: '#/components/schemas/Bank'}
        seats: {type: integer, format: int64}
        currency: {type: string}
        bet_seconds: {type: integer, format: int64}
        turn_seconds: {type: integer, format: int64}
        on_timeout: {$ref: '#/components/schemas/TimeoutRule'}
        listed: {type: boolean}
        private: {type: boolean}
        overflow:
          type: boolean
          description: Joining it seats you here or at an overflow table, so it is never full. False for an overflow
            table.
        overflow_of:
          type: [string, 'null']
          description: For an overflow table, the first table of its group.
        metadata:
          type: object
          additionalProperties: {type: string}
        created_at: {type: string, format: date-time}
      required: [bank, bet_seconds, created_at, currency, game, id, listed, metadata, name, on_timeout, overflow,
        overflow_of, private, ruleset, seats, turn_seconds]
    FeedTableClosed:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: table.closed}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedTable'}
      required: [actor, at, data, id, livemode, seq, type]
      description: A table is closed for good.
    FeedTableCreated:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: table.created}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedTable'}
      required: [actor, at, data, id, livemode, seq, type]
      description: There is a new table.
    FeedTableInviteReplaced:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: table.invite_replaced}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedTableInviteReplacedData'}
      required: [actor, at, data, id, livemode, seq, type]
      description: A private table has a new invite code.
    FeedTableInviteReplacedData:
      type: object
      properties:
        table: {type: string}
      required: [table]
    FeedTableJoined:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: table.joined}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedTableJoinedData'}
      required: [actor, at, data, id, livemode, seq, type]
      description: A player has sat down. Kept for 7 days.
    FeedTableJoinedData:
      type: object
      properties:
        table: {type: string}
        player: {type: string}
        bot: {type: boolean}
      required: [bot, player, table]
    FeedTableLeft:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: table.left}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedTableLeftData'}
      required: [actor, at, data, id, livemode, seq, type]
      description: A player's seat is free again. Kept for 7 days.
    FeedTableLeftData:
      type: object
      properties:
        table: {type: string}
        player: {type: string}
        bot: {type: boolean}
        reason: {$ref: '#/components/schemas/LeaveReason'}
      required: [bot, player, reason, table]
    FeedTableUpdated:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: table.updated}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedTable'}
      required: [actor, at, data, id, livemode, seq, type]
      description: A table and its overflow tables have these settings from their next round.
    FeedTournamentCancelled:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: tournament.cancelled}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/TournamentSummary'}
      required: [actor, at, data, id, livemode, seq, type]
      description: A tournament is cancelled. Its refunds follow.
    FeedTournamentCreated:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: tournament.created}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/TournamentSummary'}
      required: [actor, at, data, id, livemode, seq, type]
      description: There is a new tournament.
    FeedTournamentDisqualified:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: tournament.disqualified}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedTournamentDisqualifiedData'}
      required: [actor, at, data, id, livemode, seq, type]
      description: An entrant has been disqualified.
    FeedTournamentDisqualifiedData:
      type: object
      properties:
        tournament: {type: string}
        entry: {type: string, description: The entry's id.}
        player: {type: string}
        reason:
          type: [string, 'null']
          description: Null once the player is erased.
      required: [entry, player, reason, tournament]
    FeedTournamentFinished:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: tournament.finished}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/TournamentSummary'}
      required: [actor, at, data, id, livemode, seq, type]
      description: A tournament's last prize has been paid.
    FeedTournamentJoined:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: tournament.joined}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedTournamentJoinedData'}
      required: [actor, at, data, id, livemode, seq, type]
      description: A player has joined a tournament, and paid its buy-in.
    FeedTournamentJoinedData:
      type: object
      properties:
        tournament: {type: string}
        entry: {type: string, description: The entry's id.}
        player: {type: string}
        display_name:
          type: [string, 'null']
          description: Null if they gave none, and once they are erased.
        buy_in: {type: integer, format: int64}
        currency: {type: string}
      required: [buy_in, currency, display_name, entry, player, tournament]
    FeedTournamentPrizePaid:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: tournament.prize_paid}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedTournamentPrizePaidData'}
      required: [actor, at, data, id, livemode, seq, type]
      description: An entrant has been paid a prize.
    FeedTournamentPrizePaidData:
      type: object
      properties:
        tournament: {type: string}
        entry: {type: string, description: The entry's id.}
        player: {type: string}
        rank: {type: integer, format: int64}
        amount: {type: integer, format: int64}
        currency: {type: string}
      required: [amount, currency, entry, player, rank, tournament]
    FeedTournamentRefunded:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: tournament.refunded}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedTournamentRefundedData'}
      required: [actor, at, data, id, livemode, seq, type]
      description: An entrant of a cancelled tournament has got their buy-in back.
    FeedTournamentRefundedData:
      type: object
      properties:
        tournament: {type: string}
        entry: {type: string, description: The entry's id.}
        player: {type: string}
        amount: {type: integer, format: int64}
        currency: {type: string}
      required: [amount, currency, entry, player, tournament]
    FeedTransferCreated:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: transfer.created}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/Transfer'}
      required: [actor, at, data, id, livemode, seq, type]
      description: Money has been moved into a wallet, or out of it.
    FeedTransferDamaged:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: transfer.damaged}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedTransferDamagedData'}
      required: [actor, at, data, id, livemode, seq, type]
      description: A transfer was made, but its record cannot be read. This comes in place of its `transfer.created`,
        also to those who asked only for that type.
    FeedTransferDamagedData:
      type: object
      properties:
        reference: {type: string, description: The transfer's reference.}
      required: [reference]
    FeedTurnAwaited:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: turn.awaited}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedTurnAwaitedData'}
      required: [actor, at, data, id, livemode, seq, type]
      description: A round at a table has begun to wait for a player. Taking a card starts no new turn. Kept for
        7 days.
    FeedTurnAwaitedData:
      type: object
      properties:
        table: {type: string}
        round: {type: string}
        player: {type: string}
        bot: {type: boolean, description: A bot needs no telling.}
        status:
          description: The round's, which says what is asked of them.
          $ref: '#/components/schemas/RoundStatus'
        deadline: {type: [string, 'null'], format: date-time}
      required: [bot, deadline, player, round, status, table]
    FeedWalletChanged:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: wallet.changed}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedWalletChangedData'}
      required: [actor, at, data, id, livemode, seq, type]
      description: An external wallet is new, has a new URL, headers or secret, or was restored after Redis lost
        it.
    FeedWalletChangedData:
      type: object
      properties:
        currency: {type: string}
        url: {type: string}
        change: {$ref: '#/components/schemas/WalletChange'}
      required: [change, currency, url]
    FeedWalletRefunded:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: wallet.refunded}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedWalletRefundedData'}
      required: [actor, at, data, id, livemode, seq, type]
      description: Redis went back and lost a stake, which a credit returns. Neither is in the ledger.
    FeedWalletRefundedData:
      type: object
      properties:
        id:
          type: string
          description: The credit's. If your wallet had already accepted it as the round's payout, that stands.
        player: {type: string}
        amount: {type: integer, format: int64}
        currency: {type: string}
        round: {type: string}
        closes_round:
          type: boolean
          description: False if the round survives, and sends its own closing credit.
      required: [amount, closes_round, currency, id, player, round]
    FeedWalletRolledBack:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: wallet.rolled_back}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedWalletRolledBackData'}
      required: [actor, at, data, id, livemode, seq, type]
      description: A debit will not stand. Its rollback is sent until your wallet accepts it.
    FeedWalletRolledBackData:
      type: object
      properties:
        id: {type: string, description: The rollback's.}
        debit: {type: string, description: The debit's id.}
        player: {type: string}
        amount: {type: integer, format: int64}
        currency: {type: string}
        round: {type: string, description: It may never have come to exist.}
        table: {type: [string, 'null']}
        reason:
          description: '`no_answer` if your wallet gave no clear answer to the debit. `cover_refused` if the banker''s
            cover was refused. `move_failed` if the move could not be made, and `expired` if it was never finished.
            `lost` if Redis went back to before the debit.'
          $ref: '#/components/schemas/RollbackReason'
      required: [amount, currency, debit, id, player, reason, round, table]
    FeedWebhook:
      type: object
      properties:
        id: {type: string}
        livemode: {type: boolean}
        url: {type: string}
        types:
          type: [array, 'null']
          description: The types of event that it gets. Null for all.
          items: {type: string}
        max_batch: {type: integer, format: int64}
        status:
          description: '`paused` by you, by a 410, or by three days of failure.'
          $ref: '#/components/schemas/WebhookStatus'
        after:
          type: integer
          description: The `seq` up to which all has been delivered.
          format: int64
        last_error:
          type: [string, 'null']
          description: Why the last try failed. Null once one succeeds, or it is resumed.
        failing_since: {type: [string, 'null'], format: date-time}
        next_try_at:
          type: [string, 'null']
          format: date-time
          description: Null unless it is failing.
        created_at: {type: string, format: date-time}
        change: {$ref: '#/components/schemas/WebhookChange'}
      required: [after, change, created_at, failing_since, id, last_error, livemode, max_batch, next_try_at, status,
        types, url]
    FeedWebhookChanged:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: webhook.changed}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedWebhook'}
      required: [actor, at, data, id, livemode, seq, type]
      description: 'A webhook is new or has changed: `change` says how.'
    FeedWebhookTest:
      type: object
      properties:
        id:
          type: string
          description: The same if the event ever comes again.
        seq:
          type: integer
          description: It rises, with gaps, and is never used again.
          format: int64
        type: {type: string, const: webhook.test}
        at:
          type: string
          format: date-time
          description: When it happened.
        livemode: {type: boolean}
        actor: {$ref: '#/components/schemas/FeedActor'}
        data: {$ref: '#/components/schemas/FeedWebhookTestData'}
      required: [actor, at, data, id, livemode, seq, type]
      description: A test that you asked for. It is never in the feed, and its `seq` is the webhook's position.
    FeedWebhookTestData:
      type: object
      properties:
        webhook: {type: string, description: The webhook's id.}
      required: [webhook]
    Flaw:
      type: object
      properties:
        pointer:
          type: string
          description: A JSON Pointer to the field, or the query parameter, at fault.
        detail: {type: string}
      required: [detail, pointer]
    FreeBetSettledEvent:
      type: object
      properties:
        type: {type: string, const: free_bet.settled}
        seq:
          type: integer
          description: The table's gapless count, or a solo round's own.
          format: int64
        at: {type: string, format: date-time}
        round:
          type: [string, 'null']
          description: Null for an event of the table itself.
        free_bet: {type: string, description: The grant's `id`.}
        hand:
          type: [string, 'null']
          description: The hand whose `bet` includes it. Null if the round's hands were lost.
        amount: {type: integer, format: int64}
        won:
          type: [integer, 'null']
          description: What it won. Null until the round ends.
          format: int64
        given_back:
          type: [boolean, 'null']
          description: True after a push or a void, unless it has expired or been revoked. Null until the round
            ends.
      required: [amount, at, free_bet, given_back, hand, round, seq, type, won]
      description: The round's free bet is won, lost or given back.
    FreeBets:
      type: object
      properties:
        id:
          type: string
          description: Send it as `free_bet` to create a round. It is the grant's `reference`.
        game: {type: string}
        currency: {type: string}
        amount:
          type: integer
          description: Of each bet, in units.
          format: int64
        count:
          type: integer
          description: How many bets were granted.
          format: int64
        remaining:
          type: integer
          description: How many can be played now. A bet that is in an open round is not counted.
          format: int64
        expires_at: {type: string, format: date-time}
        reference: {type: string}
        livemode: {type: boolean}
        player: {type: string}
        promotion:
          type: [string, 'null']
          description: Null if it has none, and in an export that is meant for the player.
        status:
          description: It is `spent` only once the round of its last bet has ended.
          $ref: '#/components/schemas/FreeBetsStatus'
        used:
          type: integer
          description: How many bets have been won or lost. A push or a void uses none.
          format: int64
        open_rounds:
          type: array
          description: The ids of the rounds that hold one of its bets now.
          items: {type: string}
        cost:
          type: integer
          description: What its free stakes have won, in units. The player's own stakes are no part of it.
          format: int64
        created_at: {type: string, format: date-time}
        revoked_at: {type: [string, 'null'], format: date-time}
      required: [amount, cost, count, created_at, currency, expires_at, game, id, livemode, open_rounds, player,
        promotion, reference, remaining, revoked_at, status, used]
      description: A grant of free bets.
    FreeBetsList:
      type: object
      properties:
        next_cursor:
          type: [string, 'null']
          description: Null on the last page. A page may be short without being the last.
        data:
          type: array
          description: Newest first.
          items: {$ref: '#/components/schemas/FreeBets'}
      required: [data, next_cursor]
    FreeBetsReport:
      type: object
      properties:
        data:
          type: array
          description: By promotion and game, with the latest grant first.
          items: {$ref: '#/components/schemas/FreeBetsRow'}
      required: [data]
    FreeBetsRow:
      type: object
      properties:
        promotion:
          type: [string, 'null']
          description: Null for the grants that have no label.
        game: {type: string}
        currency: {type: string}
        grants: {type: integer, format: int64}
        players:
          type: integer
          description: How many different players have one of those grants.
          format: int64
        count:
          type: integer
          description: How many bets were granted.
          format: int64
        used:
          type: integer
          description: How many of them have been won or lost.
          format: int64
        remaining:
          type: integer
          description: How many can still be played. The rest are in play, expired or revoked.
          format: int64
        cost:
          type: integer
          description: What the free stakes have won so far, in units.
          format: int64
        first_granted_at: {type: string, format: date-time}
        last_granted_at: {type: string, format: date-time}
      required: [cost, count, currency, first_granted_at, game, grants, last_granted_at, players, promotion, remaining,
        used]
    FreeBetsStatus: {type: string, enum: [live, spent, expired, revoked]}
    FreeStake:
      type: object
      properties:
        hand:
          type: [string, 'null']
          description: The hand whose `bet` includes it. Null if the round's hands were lost.
        amount: {type: integer, format: int64}
        won:
          type: [integer, 'null']
          description: What it won. Null until the round ends.
          format: int64
        given_back:
          type: [boolean, 'null']
          description: True after a push or a void, unless it has expired or been revoked. Null until the round
            ends.
      required: [amount, given_back, hand, won]
      description: The free bet of a round. The player gets what it wins, and never its amount.
    Game:
      type: object
      properties:
        id: {type: string}
        livemode: {type: boolean}
        version:
          type: integer
          description: From 1. It rises with each change.
          format: int64
        name:
          type: string
          description: The operator's own text. Show it as text.
        currency: {type: string}
        bank: {$ref: '#/components/schemas/Bank'}
        enabled: {type: boolean, description: Whether it takes new rounds.}
        hints:
          type: boolean
          description: Whether it gives hints. A token must allow them too.
        ruleset:
          type: string
          description: 'What new rounds are played under: `base`, or with overrides a rule set of the game''s own.'
        rules: {$ref: '#/components/schemas/Rules'}
        dealer_rule:
          type: string
          description: The line that a casino prints on the felt.
        base: {type: string, description: The rule set that it builds on.}
        overridden:
          type: array
          description: The options in which `rules` differs from `base`.
          items: {type: string}
        metadata:
          type: object
          additionalProperties: {type: string}
        created_at: {type: string, format: date-time}
        updated_at:
          type: string
          format: date-time
          description: When this version was made.
        updated_by:
          description: Who made this version.
          $ref: '#/components/schemas/FeedActor'
        text:
          type: string
          description: These very rules, explained to a player. A blank line separates paragraphs.
      required: [bank, currency, dealer_rule, enabled, hints, id, livemode, name, rules, ruleset, text, version]
      description: One version of a game. The fields that are not always there are shown only to the operator.
    GameEdge:
      type: object
      properties:
        currency: {type: string}
        ruleset: {type: string}
        rounds:
          type: integer
          description: Settled rounds that the house banked.
          format: int64
        initial_bets:
          type: integer
          description: Their main bets as dealt, before any double or split.
          format: int64
        hands_net:
          type: integer
          description: What the house won on hands, without side bets and insurance.
          format: int64
        observed_edge: {type: number, description: '`hands_net` over `initial_bets`.'}
        interval:
          type: [array, 'null']
          description: 'Its 95% confidence interval: low, then high. Null for a single round.'
          minItems: 2
          maxItems: 2
          items: {type: number}
        house_edge:
          type: number
          description: The rule set's exact edge, against a player who makes no mistake.
      required: [currency, hands_net, house_edge, initial_bets, interval, observed_edge, rounds, ruleset]
    GameList:
      type: object
      properties:
        next_cursor:
          type: [string, 'null']
          description: Null on the last page. A page may be short without being the last.
        data:
          type: array
          description: Newest first, or for a token with `games`, in that order.
          items: {$ref: '#/components/schemas/Game'}
      required: [data, next_cursor]
    GameVersionList:
      type: object
      properties:
        next_cursor:
          type: [string, 'null']
          description: Null on the last page. A page may be short without being the last.
        data:
          type: array
          description: Newest first.
          items: {$ref: '#/components/schemas/Game'}
      required: [data, next_cursor]
    GrantFreeBetsRequest:
      type: object
      properties:
        reference:
          type: string
          description: Your own id for the grant. It works once, for ever. The player sees it, and an erasure keeps
            it.
          pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,254}$
        game:
          type: string
          description: One that the house banks. It gives the currency.
          pattern: ^[a-z0-9_-]{1,64}$
        amount:
          type: integer
          description: Of each bet, in units. It must be a bet that the game allows now.
          minimum: 1
          maximum: 10000000000000
          format: int64
        count:
          type: integer
          description: How many bets.
          minimum: 1
          maximum: 1000
        expires_at:
          description: An RFC 3339 time in the future, or a UTC day for its end.
          type: string
        promotion:
          type: [string, 'null']
          description: Your label for grants that belong together. The player never sees it.
          pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,63}$
      required: [amount, count, expires_at, game, reference]
      additionalProperties: false
    Guest:
      type: object
      properties:
        token: {type: string, description: Shown only this once.}
        player: {type: string}
        expires_at: {type: string, format: date-time}
        guest_pass:
          type: string
          description: Keep it secret. It gets a new token for this guest when this one has expired.
      required: [expires_at, guest_pass, player, token]
    GuestRequest:
      type: object
      properties:
        guest_pass:
          type: [string, 'null']
          description: From an earlier answer, to go on as that guest.
          pattern: ^gp_[0-9a-f]{40}$
      additionalProperties: false
    Hand:
      type: object
      properties:
        id: {type: string, description: Fixed from the bet on.}
        player: {type: string}
        box: {type: integer, format: int64}
        cards:
          type: array
          description: A card hidden from you is null.
          items: {type: [string, 'null'], pattern: '^[A2-9TJQK][SHDC]$'}
        total:
          type: [integer, 'null']
          description: Null while a card is hidden from you.
          format: int64
        hard_total:
          type: [integer, 'null']
          description: With every ace as 1. Where it differs from `total`, show both, as 7/17.
          format: int64
        bet:
          type: integer
          description: The stake now on the hand, with any free bet.
          format: int64
        doubled: {type: boolean}
        status: {$ref: '#/components/schemas/HandStatus'}
        split_from:
          type: [string, 'null']
          description: The hand that this one came from.
        result:
          description: Set when the round ends.
          anyOf:
          - {$ref: '#/components/schemas/Result'}
          - {type: 'null'}
      required: [bet, box, cards, doubled, hard_total, id, player, result, split_from, status, total]
      description: One hand on a box. It exists from the bet on, at first with no cards.
    HandActedEvent:
      type: object
      properties:
        type: {type: string, const: hand.acted}
        seq:
          type: integer
          description: The table's gapless count, or a solo round's own.
          format: int64
        at: {type: string, format: date-time}
        round:
          type: [string, 'null']
          description: Null for an event of the table itself.
        hand: {type: string, description: 'A hand''s id, or `dealer`.'}
        action:
          description: '`quit` is a timeout at a table where that counts as quitting.'
          $ref: '#/components/schemas/Decision'
        by:
          description: Who decided.
          $ref: '#/components/schemas/Decider'
        bet:
          type: [integer, 'null']
          description: The stake now on the hand. Null for the dealer's.
          format: int64
        new_hand: {type: string}
        card: {type: string, pattern: '^[A2-9TJQK][SHDC]$'}
      required: [action, at, bet, by, hand, round, seq, type]
      description: A decision. On a split, `card` leaves to start `new_hand`, which comes next and has the same
        bet.
    HandFinishedEvent:
      type: object
      properties:
        type: {type: string, const: hand.finished}
        seq:
          type: integer
          description: The table's gapless count, or a solo round's own.
          format: int64
        at: {type: string, format: date-time}
        round:
          type: [string, 'null']
          description: Null for an event of the table itself.
        hand: {type: string}
        status: {$ref: '#/components/schemas/HandStatus'}
        by:
          description: 'On a forfeit, in turn or out of it: who quit.'
          $ref: '#/components/schemas/Decider'
      required: [at, hand, round, seq, status, type]
      description: A hand has its last status.
    HandSettledEvent:
      type: object
      properties:
        type: {type: string, const: hand.settled}
        seq:
          type: integer
          description: The table's gapless count, or a solo round's own.
          format: int64
        at: {type: string, format: date-time}
        round:
          type: [string, 'null']
          description: Null for an event of the table itself.
        hand: {type: string}
        result: {$ref: '#/components/schemas/Result'}
      required: [at, hand, result, round, seq, type]
      description: A hand has its result.
    HandStatus:
      type: string
      enum: [waiting, active, stood, blackjack, bust, surrendered, forfeited, charlie, even_money]
    Health:
      type: object
      properties:
        status: {type: string, const: ok}
      required: [status]
    Hint:
      type: object
      properties:
        turn:
          type: integer
          description: The `you.turn` that this is for.
          format: int64
        best: {$ref: '#/components/schemas/Action'}
        values:
          type: object
          description: For each legal action, what it wins on average, in bets of that hand. `double` is for a stake
            of `you.costs.double`.
          additionalProperties: {type: number}
      required: [best, turn, values]
    InsuranceAnsweredEvent:
      type: object
      properties:
        type: {type: string, const: insurance.answered}
        seq:
          type: integer
          description: The table's gapless count, or a solo round's own.
          format: int64
        at: {type: string, format: date-time}
        round:
          type: [string, 'null']
          description: Null for an event of the table itself.
        player: {type: string}
        side_bets:
          type: array
          items: {$ref: '#/components/schemas/SideBet'}
        by:
          description: Who decided.
          $ref: '#/components/schemas/Decider'
      required: [at, by, player, round, seq, side_bets, type]
      description: The insurance bought, if any, is added to the side bets.
    InsuranceOfferedEvent:
      type: object
      properties:
        type: {type: string, const: insurance.offered}
        seq:
          type: integer
          description: The table's gapless count, or a solo round's own.
          format: int64
        at: {type: string, format: date-time}
        round:
          type: [string, 'null']
          description: Null for an event of the table itself.
      required: [at, round, seq, type]
      description: The dealer shows an ace, and everyone who could insure must answer.
    InsureRequest:
      type: object
      properties:
        turn:
          type: [integer, 'null']
          description: The `you.turn` that you saw. If it has moved on, the answer is `stale_turn`.
          minimum: 0
          maximum: 9007199254740991
          format: int64
        accept:
          type: boolean
          description: Whether to insure, for half of each bet.
        boxes:
          type: [array, 'null']
          description: Insures only these boxes. By default, all of yours.
          minItems: 1
          maxItems: 3
          items: {type: integer, minimum: 1, maximum: 3}
        even_money:
          type: [boolean, 'null']
          description: Takes a sure win of one bet instead, on the boxes in `you.even_money`, or those of them in
            `boxes`. It costs nothing, and insures no other box. It is offered only where blackjack pays 3 to 2
            and insurance pays 2 to 1.
      required: [accept]
      additionalProperties: false
    JoinByCodeRequest:
      type: object
      properties:
        display_name:
          type: [string, 'null']
          description: What the others see. It is ignored if your token has one. It is normalised and loses its
            invisible characters, and must not then be blank.
          maxLength: 40
        bank_limit:
          type: [integer, 'null']
          description: The most that you risk in one round as banker; 0 never banks. Required in live mode.
          minimum: 0
          maximum: 10000000000000
          format: int64
        code:
          type: string
          description: The table's `invite_code`, in either case. Spaces and hyphens are ignored.
          maxLength: 40
      required: [code]
      additionalProperties: false
    JoinRequest:
      type: object
      properties:
        display_name:
          type: [string, 'null']
          description: What the others see. It is ignored if your token has one. It is normalised and loses its
            invisible characters, and must not then be blank.
          maxLength: 40
        bank_limit:
          type: [integer, 'null']
          description: The most that you risk in one round as banker; 0 never banks. Required in live mode.
          minimum: 0
          maximum: 10000000000000
          format: int64
      additionalProperties: false
    JoinTournamentRequest:
      type: object
      properties:
        display_name:
          type: [string, 'null']
          description: What the standings show. A token's own `display_name` comes first. It is normalised and loses
            its invisible characters, and must not then be blank.
          maxLength: 40
      additionalProperties: false
    Key:
      type: object
      properties:
        id: {type: string}
        livemode: {type: boolean}
        name: {type: [string, 'null']}
        scopes:
          type: array
          items: {$ref: '#/components/schemas/Scope'}
        last4:
          type: string
          description: The last four characters of its secret.
        created_at: {type: string, format: date-time}
        created_by:
          type: [string, 'null']
          description: The id of the key that made it. Null if the command did.
        expires_at:
          type: [string, 'null']
          format: date-time
          description: Null if it never expires.
        revoked_at: {type: [string, 'null'], format: date-time}
        last_used_at:
          type: [string, 'null']
          format: date-time
          description: To within a few seconds. Null if it has not been used.
      required: [created_at, created_by, expires_at, id, last4, last_used_at, livemode, name, revoked_at, scopes]
    KeyList:
      type: object
      properties:
        next_cursor:
          type: [string, 'null']
          description: Null on the last page. A page may be short without being the last.
        data:
          type: array
          description: Newest first, with those that are revoked or expired.
          items: {$ref: '#/components/schemas/Key'}
      required: [data, next_cursor]
    KeyWithSecret:
      type: object
      properties:
        id: {type: string}
        livemode: {type: boolean}
        name: {type: [string, 'null']}
        scopes:
          type: array
          items: {$ref: '#/components/schemas/Scope'}
        last4:
          type: string
          description: The last four characters of its secret.
        created_at: {type: string, format: date-time}
        created_by:
          type: [string, 'null']
          description: The id of the key that made it. Null if the command did.
        expires_at:
          type: [string, 'null']
          format: date-time
          description: Null if it never expires.
        revoked_at: {type: [string, 'null'], format: date-time}
        last_used_at:
          type: [string, 'null']
          format: date-time
          description: To within a few seconds. Null if it has not been used.
        secret:
          type: string
          description: '`sk_test_…` or `sk_live_…`. No read shows it again.'
      required: [created_at, created_by, expires_at, id, last4, last_used_at, livemode, name, revoked_at, scopes,
        secret]
    KickRequest:
      type: object
      properties:
        player:
          type: string
          pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,127}$
        ban:
          type: [boolean, 'null']
          description: True also hides the table and its group from them, and false lifts that. Neither needs a
            seat. For a seated player who is not banned, false is a plain kick.
      required: [player]
      additionalProperties: false
    Leaderboard:
      type: object
      properties:
        data:
          type: array
          description: Highest first. Ties are in order of id.
          items: {$ref: '#/components/schemas/LeaderboardEntry'}
        player:
          description: Of `player`, or else of `around`, wherever they stand. Null if they are not on the board.
          anyOf:
          - {$ref: '#/components/schemas/LeaderboardEntry'}
          - {type: 'null'}
        next_cursor: {type: [string, 'null'], description: Null on the last page.}
      required: [data, next_cursor, player]
    LeaderboardEntry:
      type: object
      properties:
        rank:
          type: integer
          description: 1 more than the number of players with a higher value, so ties share one.
          format: int64
        player: {type: string}
        value: {type: integer, format: int64}
      required: [player, rank, value]
    LeaveReason:
      type: string
      enum: [left, quit, away, idle, closed, kicked, replaced]
    LeaveRequest:
      type: object
      properties:
        when:
          description: '`now` forfeits your stake in a dealt round. `after_round` by default.'
          anyOf:
          - {$ref: '#/components/schemas/LeaveTime'}
          - {type: 'null'}
        round:
          type: [string, 'null']
          description: The round that you mean to quit. If it is not the open one, `now` counts as `after_round`.
          maxLength: 100
        min_net:
          type: [integer, 'null']
          description: The `net_if_quit.least` that you showed, or 0 if leaving was free. If quitting could now
            come to less, the answer is `price_changed`.
          minimum: -9007199254740991
          maximum: 9007199254740991
          format: int64
      additionalProperties: false
    LeaveTime: {type: string, enum: [after_round, now]}
    Ledger:
      type: object
      properties:
        data:
          type: array
          description: Oldest first, unless `order` is `desc`. Fewer than `limit` means that there are no more yet.
          items: {$ref: '#/components/schemas/LedgerRow'}
        rewinds:
          type: integer
          description: How often the archive has seen Redis go back. If it rises, rows that you have may be gone,
            and their `seq` used again.
          format: int64
      required: [data, rewinds]
    LedgerExport:
      type: object
      properties:
        rewinds:
          type: integer
          description: As in a page of the ledger. It was the same throughout the export.
          format: int64
        data:
          type: array
          description: Oldest first, up to the last row that there was when you asked.
          items: {$ref: '#/components/schemas/LedgerRow'}
      required: [data, rewinds]
    LedgerKind:
      type: string
      enum: [grant, deposit, withdrawal, stake, payout, refund, house, adjustment]
    LedgerRow:
      type: object
      properties:
        seq:
          type: integer
          description: Counts from 1 with no gap.
          format: int64
        at:
          type: string
          format: date-time
          description: Never earlier than that of the row before.
        kind: {$ref: '#/components/schemas/LedgerKind'}
        from:
          type: string
          description: '`outside`, `house`, `player:ID` or `round:ID`.'
        to:
          type: string
          description: '`outside`, `house`, `player:ID` or `round:ID`.'
        amount:
          type: integer
          description: In units. Always positive.
          format: int64
        currency: {type: string}
        player:
          type: [string, 'null']
          description: Whose wallet it moved. Null for `house`.
        balance_after:
          type: [integer, 'null']
          description: What was available in that wallet right after it.
          format: int64
        round:
          type: [string, 'null']
          description: 'A round''s id, or for a buy-in, its prize or its refund, the entry''s: `ent_…`.'
        reference:
          type: [string, 'null']
          description: 'An adjustment''s own. For a deposit or a withdrawal: the transfer''s, or with a `round`
            the id of a call to your wallet.'
      required: [amount, at, balance_after, currency, from, kind, player, reference, round, seq, to]
    LimitName:
      type: string
      enum: [loss_per_day, loss_per_week, loss_per_month]
    LossLimit:
      type: object
      properties:
        limit: {type: integer, description: In units., format: int64}
        remaining:
          type: integer
          description: The limit, less the period's net loss and all that is in play. Never below 0.
          format: int64
        resets_at:
          type: string
          format: date-time
          description: When the next period begins.
        pending:
          description: A looser limit, waiting out its 24 hours.
          anyOf:
          - {$ref: '#/components/schemas/PendingLimit'}
          - {type: 'null'}
      required: [limit, pending, remaining, resets_at]
    LossLimits:
      type: object
      properties:
        loss_per_day:
          anyOf:
          - {$ref: '#/components/schemas/LossLimit'}
          - {type: 'null'}
        loss_per_week:
          anyOf:
          - {$ref: '#/components/schemas/LossLimit'}
          - {type: 'null'}
        loss_per_month:
          anyOf:
          - {$ref: '#/components/schemas/LossLimit'}
          - {type: 'null'}
      required: [loss_per_day, loss_per_month, loss_per_week]
    LuckyLuckyPayTable:
      type: object
      properties:
        suited_777:
          type: [integer, 'null']
          description: To 1, for three sevens of one suit.
          minimum: 1
          maximum: 10000
        suited_678:
          type: [integer, 'null']
          description: To 1, for 6, 7 and 8 of one suit.
          minimum: 1
          maximum: 10000
        any_777:
          type: [integer, 'null']
          description: To 1, for three sevens.
          minimum: 1
          maximum: 10000
        any_678:
          type: [integer, 'null']
          description: To 1, for 6, 7 and 8.
          minimum: 1
          maximum: 10000
        suited_21:
          type: [integer, 'null']
          description: To 1, for a total of 21 in one suit.
          minimum: 1
          maximum: 10000
        any_21:
          type: [integer, 'null']
          description: To 1, for a total of 21.
          minimum: 1
          maximum: 10000
        any_20:
          type: [integer, 'null']
          description: To 1, for a total of 20.
          minimum: 1
          maximum: 10000
        any_19:
          type: [integer, 'null']
          description: To 1, for a total of 19.
          minimum: 1
          maximum: 10000
      additionalProperties: false
    Maintenance:
      type: object
      properties:
        paused: {type: boolean}
        livemode: {type: boolean}
        message:
          type: [string, 'null']
          description: The operator's own text. Show it as text.
        since: {type: [string, 'null'], format: date-time}
        until:
          type: [string, 'null']
          format: date-time
          description: When play resumes by itself. Null if only the operator ends the pause.
        open_rounds:
          type: integer
          description: 'For the operator only: how many rounds have not ended.'
          format: int64
      required: [livemode, message, paused, since, until]
      description: Whether play is paused. When it is not, `message`, `since` and `until` are null.
    MissingSecret: {type: string, enum: [secret, headers]}
    NetBounds:
      type: object
      properties:
        least: {type: integer, format: int64}
        most: {type: integer, format: int64}
      required: [least, most]
      description: |-
        The tightest bounds that the cards which you can see allow.

        They differ if a hidden card decides a bet, or if the banker could still change the result by quitting.
    NextSettings:
      type: object
      properties:
        name:
          type: [string, 'null']
          description: Someone's own text. Show it as text.
        listed: {type: boolean}
        metadata:
          type: object
          additionalProperties: {type: string}
        bet_seconds: {type: integer, format: int64}
        turn_seconds: {type: integer, format: int64}
        on_timeout: {$ref: '#/components/schemas/TimeoutRule'}
      required: [bet_seconds, listed, metadata, name, on_timeout, turn_seconds]
    Obstacle:
      type: string
      enum: [not_a_pair, not_two_cards, split_limit, house_rule, insufficient_funds, loss_limit]
    Odds:
      type: object
      properties:
        house_edge:
          type: number
          description: The player's mean loss for each unit first bet, from a fresh shoe even where the rules have
            a `cut_card`. A gain is negative.
        side_bets:
          type: object
          description: By type.
          additionalProperties: {$ref: '#/components/schemas/SideBetOdds'}
        insurance:
          description: For a player who always takes it. Null if the rules have none.
          anyOf:
          - {$ref: '#/components/schemas/SideBetOdds'}
          - {type: 'null'}
        strategy: {$ref: '#/components/schemas/Strategy'}
        method:
          type: string
          description: The convention, and any approximation.
      required: [house_edge, insurance, method, side_bets, strategy]
    Offer:
      type: string
      enum: [bet, deal, insure, hit, stand, double, split, surrender]
    OperatorEntry:
      type: object
      properties:
        display_name:
          type: [string, 'null']
          description: Someone's own text. Show it as text.
        status:
          description: '`playing` while there is a round to play. `out_of_chips` cannot cover the minimum bet, and
            `done` has no rounds or no time left: both keep their rank. `disqualified` and `suspended` have none.
            A suspension shows only once the tournament has ended.'
          $ref: '#/components/schemas/EntryStatus'
        chips:
          type: integer
          description: With any that are staked on the open round.
          format: int64
        rounds_played:
          type: integer
          description: How many have been dealt.
          format: int64
        rounds_left: {type: integer, format: int64}
        rank:
          type: [integer, 'null']
          description: One more than the number of ranked entrants with more chips. Null before the first deal,
            for someone who is disqualified or suspended, and in a cancelled tournament.
          format: int64
        prize:
          type: [integer, 'null']
          description: In the tournament's currency. Null until the ranks are fixed.
          format: int64
        id:
          type: string
          description: The ledger and an external wallet give it as the `round` of the buy-in and the prize.
        tournament: {type: string}
        player: {type: string}
        in_play:
          type: integer
          description: The part of `chips` that is staked on the open round.
          format: int64
        refund:
          type: integer
          description: What has been paid back, if the tournament is cancelled.
          format: int64
        round:
          type: [string, 'null']
          description: The id of the open round, if there is one.
        next_server_seed_hash: {type: string, description: For the entry's next round.}
        joined_at: {type: string, format: date-time}
        ends_at:
          type: string
          format: date-time
          description: The tournament's.
        ends_in_ms:
          type: integer
          description: The time left, by the server's clock.
          format: int64
        reason:
          type: [string, 'null']
          description: Why they were disqualified.
      required: [chips, display_name, ends_at, ends_in_ms, id, in_play, joined_at, next_server_seed_hash, player,
        prize, rank, reason, refund, round, rounds_left, rounds_played, status, tournament]
      description: An entry, as the operator sees it.
    OperatorEntryList:
      type: object
      properties:
        next_cursor:
          type: [string, 'null']
          description: Null on the last page. A page may be short without being the last.
        data:
          type: array
          description: The latest to be joined first.
          items: {$ref: '#/components/schemas/OperatorEntry'}
      required: [data, next_cursor]
    OperatorStatus:
      type: object
      properties:
        livemode: {type: boolean}
        open_rounds:
          type: integer
          description: Rounds that have not ended.
          format: int64
        open_tables:
          type: integer
          description: Tables that have not closed, with overflow tables.
          format: int64
        open_tables_exact:
          type: boolean
          description: 'False if there may be more: beyond your newest 1000 tables, only listed ones count.'
        archive: {$ref: '#/components/schemas/ArchiveStatus'}
        hot_window_seconds:
          type: [integer, 'null']
          description: How long history stays in Redis once the archive has it. A backup of the database must be
            no older than this for nothing to be lost. Null if the service runs without an archive.
          format: int64
        store: {$ref: '#/components/schemas/StoreStatus'}
      required: [archive, hot_window_seconds, livemode, open_rounds, open_tables, open_tables_exact, store]
    Outcome:
      type: string
      enum: [blackjack, win, push, lose, bust, surrender, forfeit, refund, even_money]
    OwnFreeBets:
      type: object
      properties:
        id:
          type: string
          description: Send it as `free_bet` to create a round. It is the grant's `reference`.
        game: {type: string}
        currency: {type: string}
        amount:
          type: integer
          description: Of each bet, in units.
          format: int64
        count:
          type: integer
          description: How many bets were granted.
          format: int64
        remaining:
          type: integer
          description: How many can be played now. A bet that is in an open round is not counted.
          format: int64
        expires_at: {type: string, format: date-time}
      required: [amount, count, currency, expires_at, game, id, remaining]
      description: A grant of free bets, as its player sees it.
    OwnFreeBetsList:
      type: object
      properties:
        data:
          type: array
          description: The soonest to expire first.
          items: {$ref: '#/components/schemas/OwnFreeBets'}
      required: [data]
    PairPayTable:
      type: object
      properties:
        pair:
          type: [integer, 'null']
          description: To 1, for two cards of the same rank.
          minimum: 1
          maximum: 10000
      additionalProperties: false
    PairRow:
      type: object
      properties:
        rank:
          type: string
          description: '`2` to `9`, `T` for any ten-value, or `A`.'
        plays:
          type: array
          items: {$ref: '#/components/schemas/ChartPlay'}
      required: [plays, rank]
    PauseRequest:
      type: object
      properties:
        message:
          type: [string, 'null']
          description: What to tell players.
          maxLength: 500
        until:
          description: When play resumes by itself. Without it, the pause lasts until you end it.
          type: [string, 'null']
      additionalProperties: false
    PayTables:
      type: object
      properties:
        pair:
          description: A pair bet, on a box's first two cards. Only the best line listed pays.
          anyOf:
          - {$ref: '#/components/schemas/PairPayTable'}
          - {type: 'null'}
        perfect_pairs:
          description: Perfect Pairs, on a box's first two cards. Only the best line listed pays.
          anyOf:
          - {$ref: '#/components/schemas/PerfectPairsPayTable'}
          - {type: 'null'}
        twenty_one_plus_three:
          description: 21+3, on a box's first two cards and the dealer's up card. Only the best line listed pays.
          anyOf:
          - {$ref: '#/components/schemas/TwentyOnePlusThreePayTable'}
          - {type: 'null'}
        lucky_lucky:
          description: Lucky Lucky, on a box's first two cards and the dealer's up card. Only the best line listed
            pays.
          anyOf:
          - {$ref: '#/components/schemas/LuckyLuckyPayTable'}
          - {type: 'null'}
      additionalProperties: false
    PendingLimit:
      type: object
      properties:
        limit:
          type: [integer, 'null']
          description: Null if there will be none.
          format: int64
        effective_at: {type: string, format: date-time}
      required: [effective_at, limit]
    PerfectPairsPayTable:
      type: object
      properties:
        perfect:
          type: [integer, 'null']
          description: To 1, for a pair of one suit.
          minimum: 1
          maximum: 10000
        colored:
          type: [integer, 'null']
          description: To 1, for a pair of one color.
          minimum: 1
          maximum: 10000
        mixed:
          type: [integer, 'null']
          description: To 1, for any pair.
          minimum: 1
          maximum: 10000
      additionalProperties: false
    PlacedBet:
      type: object
      properties:
        hand: {type: string}
        box: {type: integer, format: int64}
        amount: {type: integer, format: int64}
      required: [amount, box, hand]
    PlaySummary:
      type: object
      properties:
        rounds:
          type: integer
          description: Those that were settled. A void round and a round of a free bet do not count.
          format: int64
        staked:
          type: integer
          description: On hands, side bets and insurance. A banker's cover is no stake.
          format: int64
        returned:
          type: integer
          description: What came back on those stakes, the stakes included.
          format: int64
        adjustments:
          type: integer
          description: What the house paid to compensate players. It counts on the day that it was paid.
          format: int64
        free_bet_cost:
          type: integer
          description: What free stakes won. It is no part of `returned`.
          format: int64
        tournament_buy_ins:
          type: integer
          description: A buy-in counts when its tournament pays out. A refunded one never does.
          format: int64
        tournament_prizes: {type: integer, format: int64}
        house_net:
          type: integer
          description: '`staked` less `returned` where the house banked, plus any rake and `tournament_buy_ins`,
            less `adjustments`, `free_bet_cost` and `tournament_prizes`.'
          format: int64
      required: [adjustments, free_bet_cost, house_net, returned, rounds, staked, tournament_buy_ins, tournament_prizes]
    Player:
      type: object
      properties:
        id: {type: string}
        livemode: {type: boolean}
        balances:
          type: object
          description: By currency, in units.
          additionalProperties: {$ref: '#/components/schemas/Balance'}
        next_server_seed_hash: {type: string, description: For their next solo round.}
        suspension:
          description: Of a suspension and an exclusion, whichever ends later.
          anyOf:
          - {$ref: '#/components/schemas/Suspension'}
          - {type: 'null'}
        exclusion:
          description: Shown even while a longer suspension stands beside it.
          anyOf:
          - {$ref: '#/components/schemas/Suspension'}
          - {type: 'null'}
        limits:
          type: object
          description: By currency, for those in which they have any.
          additionalProperties: {$ref: '#/components/schemas/LossLimits'}
        invited_to:
          type: array
          description: The last 50 private tables that let them in. Only the operator sees it.
          items: {type: string}
        banned_from:
          type: array
          description: Tables, each with its overflow tables. Only the operator sees it.
          items: {type: string}
        erase_after:
          type: string
          format: date-time
          description: Only for a player who is being erased, or the alias of one who has been.
      required: [balances, exclusion, id, limits, livemode, next_server_seed_hash, suspension]
    PlayerExport:
      type: object
      properties:
        player: {$ref: '#/components/schemas/Player'}
        rounds:
          type: array
          description: Newest first, as the operator sees them.
          items: {$ref: '#/components/schemas/Round'}
        ledger:
          type: array
          description: The rows that moved their wallet, oldest first.
          items: {$ref: '#/components/schemas/LedgerRow'}
        transfers:
          type: array
          description: Newest first.
          items: {$ref: '#/components/schemas/Transfer'}
        adjustments:
          type: array
          description: Newest first.
          items: {$ref: '#/components/schemas/Adjustment'}
        tournament_entries:
          type: array
          description: Oldest first.
          items: {$ref: '#/components/schemas/ExportedEntry'}
        free_bets:
          type: array
          description: Their grants of free bets, newest first.
          items: {$ref: '#/components/schemas/FreeBets'}
        suspensions:
          type: array
          description: Their latest suspension and exclusion, even if they have run out.
          items: {$ref: '#/components/schemas/Suspension'}
        display_names:
          type: array
          description: Each name that they have given at a table or in a tournament.
          items: {type: string}
        events:
          type: array
          description: The feed's other events about them, oldest first.
          items: {$ref: '#/components/schemas/FeedEvent'}
      required: [adjustments, display_names, events, free_bets, ledger, player, rounds, suspensions, tournament_entries,
        transfers]
    PlayerJoinedEvent:
      type: object
      properties:
        type: {type: string, const: player.joined}
        seq:
          type: integer
          description: The table's gapless count, or a solo round's own.
          format: int64
        at: {type: string, format: date-time}
        round:
          type: [string, 'null']
          description: Null for an event of the table itself.
        seat:
          type: integer
          description: Clockwise from 1.
          format: int64
        player: {type: string}
        display_name:
          type: [string, 'null']
          description: The player's own text. Show it as text. Two players can have the same.
        away:
          type: boolean
          description: They timed out twice, and are not waited for.
        leaving:
          type: boolean
          description: They get up when this round ends.
        bot: {type: boolean, description: The service plays for them.}
      required: [at, away, bot, display_name, leaving, player, round, seat, seq, type]
      description: A player has sat down.
    PlayerLeftEvent:
      type: object
      properties:
        type: {type: string, const: player.left}
        seq:
          type: integer
          description: The table's gapless count, or a solo round's own.
          format: int64
        at: {type: string, format: date-time}
        round:
          type: [string, 'null']
          description: Null for an event of the table itself.
        seat:
          type: integer
          description: Clockwise from 1.
          format: int64
        player: {type: string}
        display_name:
          type: [string, 'null']
          description: The player's own text. Show it as text. Two players can have the same.
        away:
          type: boolean
          description: They timed out twice, and are not waited for.
        leaving:
          type: boolean
          description: They get up when this round ends.
        bot: {type: boolean, description: The service plays for them.}
        reason:
          description: '`left`: they got up at no cost. `quit`: they forfeited a dealt round. `away`: they were
            away for too long. `idle`: no round opened for too long. `closed`: the table closed. `kicked`: they
            were kicked or banned. `replaced`: a bot gave way to a person. Null on events from release 1.0.'
          anyOf:
          - {$ref: '#/components/schemas/LeaveReason'}
          - {type: 'null'}
      required: [at, away, bot, display_name, leaving, player, reason, round, seat, seq, type]
      description: A seat is free again.
    PlayerList:
      type: object
      properties:
        next_cursor:
          type: [string, 'null']
          description: Null on the last page. A page may be short without being the last.
        data:
          type: array
          description: Newest first, or with `id_prefix` in the order of their ids.
          items: {$ref: '#/components/schemas/Player'}
      required: [data, next_cursor]
    PlayerNet:
      type: object
      properties:
        player: {type: string}
        net:
          type: integer
          description: After any rake.
          format: int64
        rake:
          type: integer
          description: What the house took from their win. 0 unless players bank and the rules have a `rake`.
          format: int64
      required: [net, player, rake]
    PlayerReadyEvent:
      type: object
      properties:
        type: {type: string, const: player.ready}
        seq:
          type: integer
          description: The table's gapless count, or a solo round's own.
          format: int64
        at: {type: string, format: date-time}
        round:
          type: [string, 'null']
          description: Null for an event of the table itself.
        player: {type: string}
        by:
          description: Who decided.
          $ref: '#/components/schemas/Decider'
      required: [at, by, player, round, seq, type]
      description: A player has asked for the deal, or has run out of time to.
    PlayerResult:
      type: object
      properties:
        player: {type: string}
        net:
          type: integer
          description: After any rake.
          format: int64
        rake:
          type: integer
          description: What the house took from their win. 0 unless players bank and the rules have a `rake`.
          format: int64
        initial_bet:
          type: integer
          description: Their main bets as dealt, before any double or split. 0 for a banker.
          format: int64
        staked:
          type: integer
          description: On hands, side bets and insurance. 0 for a banker, whose cover is no stake.
          format: int64
        returned:
          type: integer
          description: What came back on those stakes, the stakes included. Before any rake.
          format: int64
      required: [initial_bet, net, player, rake, returned, staked]
    PlayerStats:
      type: object
      properties:
        data:
          type: array
          description: One for each currency in which they have a settled round.
          items: {$ref: '#/components/schemas/CurrencyStats'}
      required: [data]
    PlayerUpdatedEvent:
      type: object
      properties:
        type: {type: string, const: player.updated}
        seq:
          type: integer
          description: The table's gapless count, or a solo round's own.
          format: int64
        at: {type: string, format: date-time}
        round:
          type: [string, 'null']
          description: Null for an event of the table itself.
        seat:
          type: integer
          description: Clockwise from 1.
          format: int64
        player: {type: string}
        display_name:
          type: [string, 'null']
          description: The player's own text. Show it as text. Two players can have the same.
        away:
          type: boolean
          description: They timed out twice, and are not waited for.
        leaving:
          type: boolean
          description: They get up when this round ends.
        bot: {type: boolean, description: The service plays for them.}
      required: [at, away, bot, display_name, leaving, player, round, seat, seq, type]
      description: A player's entry has changed.
    PlayersReport:
      type: object
      properties:
        data:
          type: array
          description: Oldest first. A period in which nobody played has no row.
          items: {$ref: '#/components/schemas/PlayersRow'}
      required: [data]
    PlayersRow:
      type: object
      properties:
        period:
          type: string
          description: 'In `tz`: an hour as `2030-01-31T18:00:00+05:45`, a day as `2030-01-31`, a week as its Monday,
            and a month as `2030-01`.'
        since:
          type: string
          format: date-time
          description: The first millisecond that the row counts.
        until:
          type: string
          format: date-time
          description: The last millisecond that the row counts.
        players:
          type: integer
          description: How many different people bet or banked in a settled round. Bots do not count.
          format: int64
      required: [period, players, since, until]
    Prize:
      type: object
      properties:
        amount: {type: integer, format: int64}
        pool_basis_points: {type: integer, format: int64}
      description: The prize for one place. It has one of the two fields.
    PrizeRequest:
      type: object
      properties:
        amount:
          type: [integer, 'null']
          description: A fixed prize, in units.
          minimum: 1
          maximum: 10000000000000
          format: int64
        pool_basis_points:
          type: [integer, 'null']
          description: A share of all the buy-ins, rounded down. 5000 is half.
          minimum: 1
          maximum: 10000
      additionalProperties: false
      description: Takes one of `amount` and `pool_basis_points`.
    Problem:
      type: object
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer, format: int64}
        code:
          description: 'Stable: branch on this.'
          $ref: '#/components/schemas/ProblemCode'
        detail: {type: string, description: What to do next.}
        errors:
          type: array
          description: On a 422.
          items: {$ref: '#/components/schemas/Flaw'}
        round:
          description: 'On a 409 about a round: the round as it stands.'
          $ref: '#/components/schemas/Round'
        max_amount:
          type: integer
          description: 'With `bank_cannot_cover`: the largest main bet that it can, or 0. With `wallet_refused`,
            0 if it was the banker''s wallet.'
          format: int64
        scope:
          type: string
          description: 'With `forbidden`, if a scope is what the key lacks: that scope.'
        ruleset:
          type: string
          description: 'With `game_changed`: what the round would be played under.'
        version:
          type: integer
          description: 'With `version_conflict`: the game''s present version.'
          format: int64
        house_edge:
          type: number
          description: 'On a 422 for a game that favours the player: the edge of the first bet in `errors`.'
        remaining:
          type: integer
          description: 'With `loss_limit`: how much more the tightest limit lets them stake.'
          format: int64
        message:
          type: [string, 'null']
          description: 'With `paused`: the operator''s own text. Show it as text.'
        until:
          type: [string, 'null']
          format: date-time
          description: 'With `paused`: when play resumes by itself, if it does.'
        resets_at:
          type: string
          format: date-time
          description: 'With `loss_limit`: when that limit''s next period begins.'
      required: [code, detail, status, title, type]
      description: Every error (RFC 9457). A 4xx applies none of the request.
    ProblemCode:
      type: string
      enum: [malformed_request, player_required, unauthorized, token_expired, forbidden, not_found, method_not_allowed,
        wrong_phase, not_your_turn, stale_turn, action_not_allowed, no_bets, nothing_to_repeat, insufficient_funds,
        loss_limit, balance_limit, too_many_open_rounds, reference_conflict, ruleset_exists, currency_in_use, external_wallet,
        wallet_refused, too_many_keys, too_many_webhooks, ruleset_archived, player_suspended, player_excluded, player_in_play,
        player_has_money, player_erasing, paused, game_disabled, game_changed, game_exists, version_conflict, too_many_games,
        too_many_versions, too_many_free_bets, no_free_bets_left, tournament_exists, too_many_tournaments, tournament_full,
        tournament_not_started, tournament_ended, not_entered, disqualified, no_rounds_left, seed_changed, table_full,
        table_closed, not_seated, too_many_bans, not_enough_players, bank_cannot_cover, price_changed, body_too_large,
        validation_failed, idempotency_key_reused, rate_limited, internal_error, archive_required, unavailable]
    Rake:
      type: object
      properties:
        basis_points:
          type: integer
          description: 500 is 5%. The rake is rounded down.
          minimum: 1
          maximum: 10000
        cap:
          type: [integer, 'null']
          default: null
          description: The most that a player pays in a round, or null.
          minimum: 1
          maximum: 1000000000000
          format: int64
      required: [basis_points]
      additionalProperties: false
      description: Where players bank, the house's share of each player's net win in a round, the banker's too.
    ReappliedChange:
      type: string
      enum: [suspension, exclusion, limit, ban, tokens, erasure]
    Result:
      type: object
      properties:
        outcome: {$ref: '#/components/schemas/Outcome'}
        staked: {type: integer, format: int64}
        returned:
          type: integer
          description: With the stake.
          format: int64
        net: {type: integer, format: int64}
      required: [net, outcome, returned, staked]
      description: How a hand or a side bet ended, in units. A free bet's stake is not money, and is left out.
    ResumeWebhookRequest:
      type: object
      properties:
        after:
          type: [integer, 'null']
          description: Go on from this `seq`, to replay or to skip. By default, from where it is.
          minimum: 0
          maximum: 9007199254740991
          format: int64
      additionalProperties: false
    RevenueReport:
      type: object
      properties:
        data:
          type: array
          description: By period, currency and game. Where nothing was settled or adjusted there is no row.
          items: {$ref: '#/components/schemas/RevenueRow'}
      required: [data]
    RevenueRow:
      type: object
      properties:
        rounds:
          type: integer
          description: Settled rounds that at least one of them bet in or banked.
          format: int64
        players:
          type: [integer, 'null']
          description: How many different ones played in this period, currency and game. Null if they were not counted.
          format: int64
        staked:
          type: integer
          description: On hands, side bets and insurance. A banker's cover is no stake.
          format: int64
        returned:
          type: integer
          description: What came back on those stakes before any rake, the stakes included.
          format: int64
        rake:
          type: integer
          description: What they paid on their wins where players banked.
          format: int64
        adjustments:
          type: integer
          description: What the house paid them in adjustments that were made in this period.
          format: int64
        house_net:
          type: integer
          description: '`staked` less `returned` where the house banked, plus `rake` and `tournament_buy_ins`, less
            `adjustments`, `tournament_prizes` and `free_bet_cost`.'
          format: int64
        period:
          type: string
          description: 'In `tz`: an hour as `2030-01-31T18:00:00+05:45`, a day as `2030-01-31`, a week as its Monday,
            and a month as `2030-01`.'
        since:
          type: string
          format: date-time
          description: The first millisecond that the row counts.
        until:
          type: string
          format: date-time
          description: The last millisecond that the row counts.
        currency: {type: string}
        game:
          type: [string, 'null']
          description: Null for rounds that named a rule set and no game.
        tournament_buy_ins:
          type: integer
          description: A buy-in counts when its tournament pays out. A refunded one never does.
          format: int64
        tournament_prizes: {type: integer, format: int64}
        free_bet_rounds:
          type: integer
          description: Settled rounds of free bets. They are not in `rounds` or `players`.
          format: int64
        free_bet_cost:
          type: integer
          description: What free stakes won. It is taken off `house_net`, and is no part of `returned`. What players
            add to a free bet with their own money is in `staked` and `returned`.
          format: int64
        bots:
          description: The same figures for bots, whose play is in none of the row's own.
          $ref: '#/components/schemas/BotRevenue'
      required: [adjustments, bots, currency, free_bet_cost, free_bet_rounds, game, house_net, period, players,
        rake, returned, rounds, since, staked, tournament_buy_ins, tournament_prizes, until]
    RollbackReason:
      type: string
      enum: [no_answer, cover_refused, move_failed, expired, lost]
    Round:
      type: object
      properties:
        id: {type: string}
        version:
          type: integer
          description: Rises with each change.
          format: int64
        status: {$ref: '#/components/schemas/RoundStatus'}
        livemode: {type: boolean}
        game:
          type: [string, 'null']
          description: Null for a round that was opened with a rule set and no game.
        ruleset:
          type: string
          description: What it is played under, however its game changes later.
        currency:
          type: string
          description: In a tournament it is `TOURNAMENT_CHIPS`, and the round's amounts are chips, not money.
        table: {type: [string, 'null'], description: Null for a solo round.}
        tournament:
          type: [string, 'null']
          description: Null unless the round is part of one.
        entry:
          description: In a tournament, the player's entry as it is now. Lists, refusals and the feed leave it out.
          $ref: '#/components/schemas/TournamentEntry'
        free_bet:
          type: [string, 'null']
          description: The `id` of the grant whose free bet is the main bet.
        free_stake:
          description: Null without a `free_bet`.
          anyOf:
          - {$ref: '#/components/schemas/FreeStake'}
          - {type: 'null'}
        dealer: {$ref: '#/components/schemas/Dealer'}
        hands:
          type: array
          description: In play order.
          items: {$ref: '#/components/schemas/Hand'}
        side_bets:
          type: array
          description: Insurance too.
          items: {$ref: '#/components/schemas/SideBet'}
        results:
          type: array
          description: Everyone's, the banker's too, once the round has ended.
          items: {$ref: '#/components/schemas/PlayerResult'}
        waiting_on:
          type: array
          description: Who owes a decision.
          items: {$ref: '#/components/schemas/Awaited'}
        deadline:
          anyOf:
          - {$ref: '#/components/schemas/Deadline'}
          - {type: 'null'}
        you:
          description: Null for a spectator.
          anyOf:
          - {$ref: '#/components/schemas/You'}
          - {type: 'null'}
        shoe:
          description: Null without `cut_card`, for a free bet, and once a stacked test shoe is dealt.
          anyOf:
          - {$ref: '#/components/schemas/Shoe'}
          - {type: 'null'}
        fairness: {$ref: '#/components/schemas/Fairness'}
        events:
          type: array
          description: What this request caused, in order. Empty on a GET.
          items: {$ref: '#/components/schemas/Event'}
        metadata:
          type: object
          additionalProperties: {type: string}
        created_at: {type: string, format: date-time}
        ended_at: {type: [string, 'null'], format: date-time}
        end_reason:
          anyOf:
          - {$ref: '#/components/schemas/EndReason'}
          - {type: 'null'}
        void_reason:
          type: [string, 'null']
          description: The operator's own words, or what a rebuild could not restore.
      required: [created_at, currency, deadline, dealer, end_reason, ended_at, events, fairness, free_bet, free_stake,
        game, hands, id, livemode, metadata, results, ruleset, shoe, side_bets, status, table, tournament, version,
        void_reason, waiting_on, you]
      description: A round, solo or at a table, as the caller may see it.
    RoundEndedEvent:
      type: object
      properties:
        type: {type: string, const: round.ended}
        seq:
          type: integer
          description: The table's gapless count, or a solo round's own.
          format: int64
        at: {type: string, format: date-time}
        round:
          type: [string, 'null']
          description: Null for an event of the table itself.
        reason: {$ref: '#/components/schemas/EndReason'}
        results:
          type: array
          items: {$ref: '#/components/schemas/PlayerNet'}
      required: [at, reason, results, round, seq, type]
      description: Everyone is paid.
    RoundList:
      type: object
      properties:
        next_cursor:
          type: [string, 'null']
          description: Null on the last page. A page may be short without being the last.
        data:
          type: array
          description: Newest first.
          items: {$ref: '#/components/schemas/Round'}
      required: [data, next_cursor]
    RoundOpenedEvent:
      type: object
      properties:
        type: {type: string, const: round.opened}
        seq:
          type: integer
          description: The table's gapless count, or a solo round's own.
          format: int64
        at: {type: string, format: date-time}
        round:
          type: [string, 'null']
          description: Null for an event of the table itself.
        banker: {type: [string, 'null'], description: Null for the house.}
      required: [at, banker, round, seq, type]
      description: A round is taking bets.
    RoundStatus:
      type: string
      enum: [betting, insurance, playing, banker, settled, voided]
    RoundingRule: {type: string, enum: [none, down]}
    RuleOptions:
      type: object
      properties:
        decks: {type: [integer, 'null'], minimum: 1, maximum: 8}
        blackjack_pays:
          type: [array, 'null']
          description: A ratio from `[1, 1]` to `[10, 1]`. `[3, 2]` is 3 to 2.
          minItems: 2
          maxItems: 2
          items: {type: integer, minimum: 1, maximum: 1000}
        insurance_pays:
          type: [array, 'null']
          description: A ratio, or null for no insurance.
          minItems: 2
          maxItems: 2
          items: {type: integer, minimum: 1, maximum: 1000}
        dealer_hits_soft_17:
          type: [boolean, 'null']
          description: Whether the dealer draws to a 17 that counts an ace as 11.
        dealer_peeks:
          type: [boolean, 'null']
          description: Without the peek, a dealer blackjack takes doubles and splits too.
        double_on:
          description: The ranges are of hard totals.
          anyOf:
          - {$ref: '#/components/schemas/DoubleRule'}
          - {type: 'null'}
        double_after_hit:
          type: [boolean, 'null']
          description: Whether a hand of more than two cards may double.
        double_after_split:
          type: [boolean, 'null']
          description: Whether a split hand may double.
        split_by:
          description: By `value`, a king and a ten may split.
          anyOf:
          - {$ref: '#/components/schemas/SplitRule'}
          - {type: 'null'}
        max_split_hands:
          type: [integer, 'null']
          description: For each box. 1 allows no split.
          minimum: 1
          maximum: 4
        resplit_aces:
          type: [boolean, 'null']
          description: Whether split aces may split again.
        hit_split_aces:
          type: [boolean, 'null']
          description: Otherwise each takes one card and stands.
        double_split_aces:
          type: [boolean, 'null']
          description: Needs `hit_split_aces` and `double_after_split`.
        surrender:
          description: '`late` saves nothing from a dealer blackjack. The early kinds do, and need `dealer_peeks:
            false`. `early_no_ace` is not offered against an ace.'
          anyOf:
          - {$ref: '#/components/schemas/SurrenderRule'}
          - {type: 'null'}
        max_boxes:
          type: [integer, 'null']
          description: For each player.
          minimum: 1
          maximum: 3
        hide_first_card:
          type: [boolean, 'null']
          description: Whether only its owner sees a hand's first card.
        banker_decides:
          type: [boolean, 'null']
          description: Whether a player who banks plays the dealer's hand freely. They get no turn if they have
            21, or if no hand is left to beat.
        side_bets:
          description: Replaces the base's side bets whole.
          anyOf:
          - {$ref: '#/components/schemas/PayTables'}
          - {type: 'null'}
        min_bet:
          type: [integer, 'null']
          description: In units, for each box.
          minimum: 1
          maximum: 1000000000000
          format: int64
        max_bet:
          type: [integer, 'null']
          description: In units, for each box.
          minimum: 1
          maximum: 1000000000000
          format: int64
        bet_step:
          type: [integer, 'null']
          description: Every bet is a multiple of it. It is also the least side bet.
          minimum: 1
          maximum: 1000000000000
          format: int64
        max_side_bet:
          type: [integer, 'null']
          description: In units.
          minimum: 0
          maximum: 1000000000000
          format: int64
        chips:
          type: [array, 'null']
          description: Denominations for a frontend to draw, in units.
          minItems: 1
          maxItems: 20
          items:
            type: integer
            minimum: 1
            maximum: 1000000000000
            format: int64
        units_per_chip:
          type: [integer, 'null']
          description: For display only.
          minimum: 1
          maximum: 1000000000000
          format: int64
        charlie:
          type: [integer, 'null']
          description: So many cards without busting beat all but a dealer blackjack. Null for none.
          minimum: 5
          maximum: 7
        original_bets_only:
          type: [boolean, 'null']
          description: 'A dealer blackjack takes only a box''s first bet, so a hand that lost or bust can have something
            `returned`. Needs `dealer_peeks: false`.'
        double_for_less:
          type: [boolean, 'null']
          description: Whether `double` takes an `amount`, from one unit to the bet.
        rounding:
          description: With `none`, rules that would need a fraction of a unit are refused. With `down`, payouts,
            surrender refunds and insurance premiums are rounded down for each box. A bet of 1 then cannot be insured.
          anyOf:
          - {$ref: '#/components/schemas/RoundingRule'}
          - {type: 'null'}
        cut_card:
          type: [integer, 'null']
          description: The shoe lasts until so many cards have been dealt from it. It must leave a quarter of the
            shoe, and 26 cards. Null for a fresh shoe every round.
          minimum: 1
          maximum: 312
        rake:
          description: Null for none. It never applies against the house.
          anyOf:
          - {$ref: '#/components/schemas/Rake'}
          - {type: 'null'}
      additionalProperties: false
      description: |-
        The options that differ from the base.

        Null turns off `insurance_pays`, `charlie`, `cut_card` or `rake`. For other options it changes nothing.
    Rules:
      type: object
      properties:
        decks: {type: integer, minimum: 1, maximum: 8}
        blackjack_pays:
          type: array
          description: A ratio from `[1, 1]` to `[10, 1]`. `[3, 2]` is 3 to 2.
          minItems: 2
          maxItems: 2
          items: {type: integer, minimum: 1, maximum: 1000}
        insurance_pays:
          type: [array, 'null']
          description: A ratio, or null for no insurance.
          minItems: 2
          maxItems: 2
          items: {type: integer, minimum: 1, maximum: 1000}
        dealer_hits_soft_17:
          type: boolean
          description: Whether the dealer draws to a 17 that counts an ace as 11.
        dealer_peeks:
          type: boolean
          description: Without the peek, a dealer blackjack takes doubles and splits too.
        double_on:
          description: The ranges are of hard totals.
          $ref: '#/components/schemas/DoubleRule'
        double_after_hit:
          type: boolean
          description: Whether a hand of more than two cards may double.
        double_after_split:
          type: boolean
          description: Whether a split hand may double.
        split_by:
          description: By `value`, a king and a ten may split.
          $ref: '#/components/schemas/SplitRule'
        max_split_hands:
          type: integer
          description: For each box. 1 allows no split.
          minimum: 1
          maximum: 4
        resplit_aces:
          type: boolean
          description: Whether split aces may split again.
        hit_split_aces:
          type: boolean
          description: Otherwise each takes one card and stands.
        double_split_aces:
          type: boolean
          description: Needs `hit_split_aces` and `double_after_split`.
        surrender:
          description: '`late` saves nothing from a dealer blackjack. The early kinds do, and need `dealer_peeks:
            false`. `early_no_ace` is not offered against an ace.'
          $ref: '#/components/schemas/SurrenderRule'
        max_boxes:
          type: integer
          description: For each player.
          minimum: 1
          maximum: 3
        hide_first_card:
          type: boolean
          description: Whether only its owner sees a hand's first card.
        banker_decides:
          type: boolean
          description: Whether a player who banks plays the dealer's hand freely. They get no turn if they have
            21, or if no hand is left to beat.
        side_bets:
          description: Replaces the base's side bets whole.
          $ref: '#/components/schemas/PayTables'
        min_bet:
          type: integer
          description: In units, for each box.
          minimum: 1
          maximum: 1000000000000
          format: int64
        max_bet:
          type: integer
          description: In units, for each box.
          minimum: 1
          maximum: 1000000000000
          format: int64
        bet_step:
          type: integer
          description: Every bet is a multiple of it. It is also the least side bet.
          minimum: 1
          maximum: 1000000000000
          format: int64
        max_side_bet:
          type: integer
          description: In units.
          minimum: 0
          maximum: 1000000000000
          format: int64
        chips:
          type: array
          description: Denominations for a frontend to draw, in units.
          minItems: 1
          maxItems: 20
          items:
            type: integer
            minimum: 1
            maximum: 1000000000000
            format: int64
        units_per_chip:
          type: integer
          description: For display only.
          minimum: 1
          maximum: 1000000000000
          format: int64
        charlie:
          type: [integer, 'null']
          description: So many cards without busting beat all but a dealer blackjack. Null for none.
          minimum: 5
          maximum: 7
        original_bets_only:
          type: boolean
          description: 'A dealer blackjack takes only a box''s first bet, so a hand that lost or bust can have something
            `returned`. Needs `dealer_peeks: false`.'
        double_for_less:
          type: boolean
          description: Whether `double` takes an `amount`, from one unit to the bet.
        rounding:
          description: With `none`, rules that would need a fraction of a unit are refused. With `down`, payouts,
            surrender refunds and insurance premiums are rounded down for each box. A bet of 1 then cannot be insured.
          $ref: '#/components/schemas/RoundingRule'
        cut_card:
          type: [integer, 'null']
          description: The shoe lasts until so many cards have been dealt from it. It must leave a quarter of the
            shoe, and 26 cards. Null for a fresh shoe every round.
          minimum: 1
          maximum: 312
        rake:
          description: Null for none. It never applies against the house.
          anyOf:
          - {$ref: '#/components/schemas/Rake'}
          - {type: 'null'}
      required: [banker_decides, bet_step, blackjack_pays, charlie, chips, cut_card, dealer_hits_soft_17, dealer_peeks,
        decks, double_after_hit, double_after_split, double_for_less, double_on, double_split_aces, hide_first_card,
        hit_split_aces, insurance_pays, max_bet, max_boxes, max_side_bet, max_split_hands, min_bet, original_bets_only,
        rake, resplit_aces, rounding, side_bets, split_by, surrender, units_per_chip]
      description: Every option.
    Ruleset:
      type: object
      properties:
        id: {type: string}
        rules: {$ref: '#/components/schemas/Rules'}
        dealer_rule:
          type: string
          description: The line that a casino prints on the felt.
        archived: {type: boolean, description: Whether it takes no new rounds.}
        text:
          type: string
          description: These very rules, explained to a player. A blank line separates paragraphs.
      required: [archived, dealer_rule, id, rules, text]
    RulesetList:
      type: object
      properties:
        next_cursor:
          type: [string, 'null']
          description: Null on the last page. A page may be short without being the last.
        data:
          type: array
          description: Your own, newest first, and then the built-in ones.
          items: {$ref: '#/components/schemas/Ruleset'}
      required: [data, next_cursor]
    Scope:
      type: string
      enum: [read, play, money, manage, support, keys]
    Seat:
      type: object
      properties:
        seat:
          type: integer
          description: Clockwise from 1.
          format: int64
        player: {type: string}
        display_name:
          type: [string, 'null']
          description: The player's own text. Show it as text. Two players can have the same.
        away:
          type: boolean
          description: They timed out twice, and are not waited for.
        leaving:
          type: boolean
          description: They get up when this round ends.
        bot: {type: boolean, description: The service plays for them.}
      required: [away, bot, display_name, leaving, player, seat]
      description: A player who sits at a table.
    SetLimitsRequest:
      type: object
      properties:
        currency:
          type: [string, 'null']
          description: '`PLAY` by default.'
          pattern: ^[A-Z0-9_]{2,12}$
        loss_per_day:
          type: [integer, 'null']
          description: In units, from midnight UTC.
          minimum: 0
          maximum: 10000000000000
          format: int64
        loss_per_week:
          type: [integer, 'null']
          description: In units, from Monday.
          minimum: 0
          maximum: 10000000000000
          format: int64
        loss_per_month:
          type: [integer, 'null']
          description: In units, from the first of the month.
          minimum: 0
          maximum: 10000000000000
          format: int64
        remove:
          type: [array, 'null']
          description: The limits to drop.
          minItems: 0
          maxItems: 3
          items: {$ref: '#/components/schemas/LimitName'}
      additionalProperties: false
      description: A limit that is left out stays as it is.
    SetWalletRequest:
      type: object
      properties:
        currency:
          type: string
          description: One that has never had a balance here.
          pattern: ^[A-Z0-9_]{2,12}$
        url:
          type: string
          description: Each call is a POST to this with its name added, as `URL/debit`.
          maxLength: 2000
        headers:
          description: Up to 10 headers to send with each call, such as a gateway's `Authorization`, in 6000 ASCII
            characters. Their values are never shown. They cannot replace the service's own, or be one that frames
            a request, such as `Host`. Left out, they stay as they are, unless `url` changes. `{}` removes them.
          type: [object, 'null']
          maxProperties: 10
          additionalProperties: {type: string, minLength: 1, maxLength: 4096}
      required: [currency, url]
      additionalProperties: false
    Shoe:
      type: object
      properties:
        number:
          type: integer
          description: From 1, for this table, or for this player and game, or rule set and currency.
          format: int64
        cut_card:
          type: integer
          description: Once so many cards have been dealt, the next round starts a fresh shoe.
          format: int64
        cards_left: {type: integer, format: int64}
        discards:
          type: string
          description: '52 digits: how many of each card have gone. Suits `SHDC`, and in each the ranks `A23456789TJQK`.'
      required: [cards_left, cut_card, discards, number]
      description: |-
        A lasting shoe, as it stood before this round's deal.

        A void or a restart does not replace the shoe. A round that is voided after the deal discards its cards.
    ShuffleAlgorithm:
      type: string
      enum: [hmac-sha256-v1, stacked, hmac-sha256-discards-v1]
    SideBet:
      type: object
      properties:
        type: {$ref: '#/components/schemas/SideBetOrInsurance'}
        player: {type: string, description: Who placed it.}
        'on': {type: string, description: Whose box it is on.}
        box: {type: integer, format: int64}
        amount: {type: integer, format: int64}
        result:
          description: Set when the round ends.
          anyOf:
          - {$ref: '#/components/schemas/Result'}
          - {type: 'null'}
      required: [amount, box, 'on', player, result, type]
    SideBetOdds:
      type: object
      properties:
        house_edge: {type: number, description: As a fraction of the side bet.}
      required: [house_edge]
    SideBetOrInsurance:
      type: string
      enum: [insurance, pair, perfect_pairs, twenty_one_plus_three, lucky_lucky]
    SideBetOrder:
      type: object
      properties:
        type:
          description: One that the rule set offers.
          $ref: '#/components/schemas/SideBetType'
        amount:
          type: integer
          description: In units.
          minimum: 1
          maximum: 10000000000000
          format: int64
        'on':
          type: [string, 'null']
          description: 'Whose box it is on: anyone seated but the banker, and by default the caller. If that box
            gets no bet, the side bet is returned.'
          pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,127}$
        box:
          type: [integer, 'null']
          description: 1 by default.
          minimum: 1
          maximum: 3
      required: [amount, type]
      additionalProperties: false
    SideBetSettledEvent:
      type: object
      properties:
        type: {type: string, const: side_bet.settled}
        seq:
          type: integer
          description: The table's gapless count, or a solo round's own.
          format: int64
        at: {type: string, format: date-time}
        round:
          type: [string, 'null']
          description: Null for an event of the table itself.
        side_bet: {$ref: '#/components/schemas/SideBet'}
      required: [at, round, seq, side_bet, type]
      description: A side bet, or insurance, has its result.
    SideBetType:
      type: string
      enum: [pair, perfect_pairs, twenty_one_plus_three, lucky_lucky]
    SplitRule: {type: string, enum: [value, rank]}
    StackShoeRequest:
      type: object
      properties:
        player:
          type: [string, 'null']
          description: Stacks this player's next solo deal.
          pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,127}$
        table:
          type: [string, 'null']
          description: Stacks this table's next deal.
          maxLength: 100
        hands:
          type: [array, 'null']
          description: Each box's first two cards, in play order.
          minItems: 0
          maxItems: 21
          items:
            type: array
            minItems: 0
            maxItems: 2
            items: {type: [string, 'null'], pattern: '^[A2-9TJQK][SHDC]$'}
        dealer:
          type: [array, 'null']
          description: The hole card, then the up card.
          minItems: 0
          maxItems: 2
          items: {type: [string, 'null'], pattern: '^[A2-9TJQK][SHDC]$'}
        draws:
          type: [array, 'null']
          description: Every later card, in the order of drawing.
          minItems: 0
          maxItems: 200
          items: {type: [string, 'null'], pattern: '^[A2-9TJQK][SHDC]$'}
      additionalProperties: false
      description: Takes one of `player` and `table`. A card that is null or left out comes from the shuffle.
    StackedShoe:
      type: object
      properties:
        player: {type: [string, 'null']}
        table: {type: [string, 'null']}
        hands:
          type: array
          items:
            type: array
            items: {type: [string, 'null'], pattern: '^[A2-9TJQK][SHDC]$'}
        dealer:
          type: array
          items: {type: [string, 'null'], pattern: '^[A2-9TJQK][SHDC]$'}
        draws:
          type: array
          items: {type: [string, 'null'], pattern: '^[A2-9TJQK][SHDC]$'}
      required: [dealer, draws, hands, player, table]
    StoreMemory: {type: string, enum: [ok, filling, full]}
    StoreStatus:
      type: object
      properties:
        memory:
          description: When it is `full`, new rounds are refused. `filling` is nine tenths of the way there.
          $ref: '#/components/schemas/StoreMemory'
        durable:
          type: boolean
          description: False if it could lose data, in which case live play is refused.
        replicas_missing:
          type: integer
          description: How many fewer replicas it has than it should. One that is removed on purpose counts for
            a day.
          format: int64
      required: [durable, memory, replicas_missing]
      description: The Redis primary that holds your data.
    Strategy:
      type: object
      properties:
        hard:
          type: array
          description: Totals 4 to 20.
          items: {$ref: '#/components/schemas/TotalRow'}
        soft:
          type: array
          description: Totals 12 to 20.
          items: {$ref: '#/components/schemas/TotalRow'}
        pairs:
          type: array
          items: {$ref: '#/components/schemas/PairRow'}
      required: [hard, pairs, soft]
      description: The best play for each two-card hand. A hint uses the exact cards, so it can differ.
    Summary:
      type: object
      properties:
        data:
          type: array
          description: Oldest first. A day on which no money moved is left out.
          items: {$ref: '#/components/schemas/DaySummary'}
      required: [data]
    SurrenderRule: {type: string, enum: [none, late, early, early_no_ace]}
    SuspendRequest:
      type: object
      properties:
        until:
          description: An RFC 3339 time, or the last UTC day. By default, until it is lifted.
          type: [string, 'null']
        reason:
          type: [string, 'null']
          description: Your own note. The player never sees it.
          maxLength: 500
        eject:
          type: [boolean, 'null']
          description: Also revoke their tokens, and kick them from every table with no penalty. A hand that has
            been dealt is finished for them, and they leave when the round ends.
      additionalProperties: false
    Suspension:
      type: object
      properties:
        since: {type: string, format: date-time}
        until:
          type: [string, 'null']
          format: date-time
          description: Null until it is lifted, or if it is firm, for ever.
        firm:
          type: boolean
          description: Whether it is an exclusion, which nobody can shorten or lift.
        reason: {type: [string, 'null'], description: Only for the operator.}
      required: [firm, since, until]
    Table:
      type: object
      properties:
        id:
          type: string
          description: Unguessable. It serves as the invitation, unless the table is private.
        status: {$ref: '#/components/schemas/TableStatus'}
        closing:
          type: boolean
          description: True, for the operator, while it waits for a round to end before it closes.
        livemode: {type: boolean}
        name:
          type: [string, 'null']
          description: Someone's own text. Show it as text.
        game:
          type: [string, 'null']
          description: Null for a table that was created with a rule set and no game.
        ruleset:
          type: string
          description: At a table of a game, it follows the game's between rounds.
        bank: {$ref: '#/components/schemas/Bank'}
        seats: {type: integer, format: int64}
        currency: {type: string}
        bet_seconds: {type: integer, format: int64}
        turn_seconds: {type: integer, format: int64}
        on_timeout: {$ref: '#/components/schemas/TimeoutRule'}
        listed: {type: boolean}
        next_settings:
          description: What applies once the open round ends, if it differs.
          anyOf:
          - {$ref: '#/components/schemas/NextSettings'}
          - {type: 'null'}
        private: {type: boolean}
        invite_code:
          type: [string, 'null']
          description: A private table's, for those seated and the operator, until it closes. Its creator also gets
            it in the answers that issue it.
        creator:
          type: [string, 'null']
          description: The player who created this private table. Null for any other.
        overflow:
          type: boolean
          description: Joining it seats you here or at an overflow table, so it is never full. False for an overflow
            table.
        overflow_of:
          type: [string, 'null']
          description: For an overflow table, the first table of its group.
        banker:
          type: [string, 'null']
          description: Now, or next between rounds. Null for the house, and at an empty table.
        players:
          type: array
          description: By seat.
          items: {$ref: '#/components/schemas/Seat'}
        round:
          description: The open round, or the last.
          anyOf:
          - {$ref: '#/components/schemas/Round'}
          - {type: 'null'}
        seq:
          type: integer
          description: The number of its latest event.
          format: int64
        next_server_seed_hash: {type: string}
        metadata:
          type: object
          additionalProperties: {type: string}
        created_at: {type: string, format: date-time}
      required: [bank, banker, bet_seconds, created_at, creator, currency, game, id, invite_code, listed, livemode,
        metadata, name, next_server_seed_hash, next_settings, on_timeout, overflow, overflow_of, players, private,
        round, ruleset, seats, seq, status, turn_seconds]
      description: A shared table, as the caller may see it.
    TableClosedEvent:
      type: object
      properties:
        type: {type: string, const: table.closed}
        seq:
          type: integer
          description: The table's gapless count, or a solo round's own.
          format: int64
        at: {type: string, format: date-time}
        round:
          type: [string, 'null']
          description: Null for an event of the table itself.
      required: [at, round, seq, type]
      description: The table is closed for good.
    TableList:
      type: object
      properties:
        next_cursor:
          type: [string, 'null']
          description: Null on the last page. A page may be short without being the last.
        data:
          type: array
          description: Newest first.
          items: {$ref: '#/components/schemas/Table'}
      required: [data, next_cursor]
    TableStatus: {type: string, enum: [open, closed]}
    TableUpdate:
      type: object
      properties:
        data:
          type: array
          description: 'Oldest first. After a long absence it may stop short of the table''s `seq`: ask again.'
          items: {$ref: '#/components/schemas/Event'}
        table:
          description: As it stands now.
          $ref: '#/components/schemas/Table'
      required: [data, table]
    TableUpdatedEvent:
      type: object
      properties:
        type: {type: string, const: table.updated}
        seq:
          type: integer
          description: The table's gapless count, or a solo round's own.
          format: int64
        at: {type: string, format: date-time}
        round:
          type: [string, 'null']
          description: Null for an event of the table itself.
        changed:
          type: array
          description: The names of the table's fields that changed.
          items: {type: string}
        ruleset:
          type: string
          description: The table's rule set, from now on.
      required: [at, changed, round, ruleset, seq, type]
      description: Some of the table's settings have new values, which now apply. `ruleset` changes when its game
        does.
    TimeoutRule: {type: string, enum: [stand, quit]}
    Token:
      type: object
      properties:
        token: {type: string, description: Shown only this once.}
        player: {type: string}
        expires_at: {type: string, format: date-time}
      required: [expires_at, player, token]
    TotalRow:
      type: object
      properties:
        total: {type: integer, format: int64}
        plays:
          type: array
          items: {$ref: '#/components/schemas/ChartPlay'}
      required: [plays, total]
    Tournament:
      type: object
      properties:
        id: {type: string}
        livemode: {type: boolean}
        name:
          type: string
          description: The operator's own text. Show it as text.
        status:
          description: '`settling` lasts from `ends_at` until the last prize is paid.'
          $ref: '#/components/schemas/TournamentStatus'
        game: {type: string}
        ruleset:
          type: string
          description: What its rounds are played under, however the game changes later.
        currency: {type: string, description: Of the buy-in and the prizes.}
        buy_in: {type: integer, format: int64}
        stack:
          type: integer
          description: The chips that each entrant starts with.
          format: int64
        rounds:
          type: integer
          description: How many each entrant may be dealt.
          format: int64
        starts_at: {type: string, format: date-time}
        ends_at: {type: string, format: date-time}
        prizes:
          type: array
          description: By place, as they were given.
          items: {$ref: '#/components/schemas/Prize'}
        max_entrants: {type: [integer, 'null'], format: int64}
        entrants:
          type: integer
          description: How many have joined.
          format: int64
        pool:
          type: integer
          description: All their buy-ins.
          format: int64
        prize_amounts:
          type: array
          description: What each place pays from the pool as it is now, before any ties.
          items: {type: integer, format: int64}
        prizes_paid:
          type: [integer, 'null']
          description: What all the prizes come to. Null until the ranks are fixed.
          format: int64
        created_at: {type: string, format: date-time}
        finished_at:
          type: [string, 'null']
          format: date-time
          description: When the last prize or refund was paid.
        rules:
          description: The bet limits in them count chips.
          $ref: '#/components/schemas/Rules'
        dealer_rule:
          type: string
          description: The line that a casino prints on the felt.
        entry:
          description: Null for the operator, and for a player who has not joined.
          anyOf:
          - {$ref: '#/components/schemas/TournamentEntry'}
          - {type: 'null'}
        text:
          type: string
          description: The rules, explained to a player. A blank line separates paragraphs.
      required: [buy_in, created_at, currency, dealer_rule, ends_at, entrants, entry, finished_at, game, id, livemode,
        max_entrants, name, pool, prize_amounts, prizes, prizes_paid, rounds, rules, ruleset, stack, starts_at,
        status, text]
      description: A tournament, with the caller's own entry.
    TournamentEntry:
      type: object
      properties:
        display_name:
          type: [string, 'null']
          description: Someone's own text. Show it as text.
        status:
          description: '`playing` while there is a round to play. `out_of_chips` cannot cover the minimum bet, and
            `done` has no rounds or no time left: both keep their rank. `disqualified` and `suspended` have none.
            A suspension shows only once the tournament has ended.'
          $ref: '#/components/schemas/EntryStatus'
        chips:
          type: integer
          description: With any that are staked on the open round.
          format: int64
        rounds_played:
          type: integer
          description: How many have been dealt.
          format: int64
        rounds_left: {type: integer, format: int64}
        rank:
          type: [integer, 'null']
          description: One more than the number of ranked entrants with more chips. Null before the first deal,
            for someone who is disqualified or suspended, and in a cancelled tournament.
          format: int64
        prize:
          type: [integer, 'null']
          description: In the tournament's currency. Null until the ranks are fixed.
          format: int64
        id:
          type: string
          description: The ledger and an external wallet give it as the `round` of the buy-in and the prize.
        tournament: {type: string}
        player: {type: string}
        in_play:
          type: integer
          description: The part of `chips` that is staked on the open round.
          format: int64
        refund:
          type: integer
          description: What has been paid back, if the tournament is cancelled.
          format: int64
        round:
          type: [string, 'null']
          description: The id of the open round, if there is one.
        next_server_seed_hash: {type: string, description: For the entry's next round.}
        joined_at: {type: string, format: date-time}
        ends_at:
          type: string
          format: date-time
          description: The tournament's.
        ends_in_ms:
          type: integer
          description: The time left, by the server's clock.
          format: int64
      required: [chips, display_name, ends_at, ends_in_ms, id, in_play, joined_at, next_server_seed_hash, player,
        prize, rank, refund, round, rounds_left, rounds_played, status, tournament]
      description: One player's part in a tournament.
    TournamentList:
      type: object
      properties:
        next_cursor:
          type: [string, 'null']
          description: Null on the last page. A page may be short without being the last.
        data:
          type: array
          description: Newest first.
          items: {$ref: '#/components/schemas/Tournament'}
      required: [data, next_cursor]
    TournamentStanding:
      type: object
      properties:
        display_name:
          type: [string, 'null']
          description: Someone's own text. Show it as text.
        status:
          description: '`playing` while there is a round to play. `out_of_chips` cannot cover the minimum bet, and
            `done` has no rounds or no time left: both keep their rank. `disqualified` and `suspended` have none.
            A suspension shows only once the tournament has ended.'
          $ref: '#/components/schemas/EntryStatus'
        chips:
          type: integer
          description: With any that are staked on the open round.
          format: int64
        rounds_played:
          type: integer
          description: How many have been dealt.
          format: int64
        rounds_left: {type: integer, format: int64}
        rank:
          type: [integer, 'null']
          description: One more than the number of ranked entrants with more chips. Null before the first deal,
            for someone who is disqualified or suspended, and in a cancelled tournament.
          format: int64
        prize:
          type: [integer, 'null']
          description: In the tournament's currency. Null until the ranks are fixed.
          format: int64
        player:
          type: [string, 'null']
          description: A player sees only their own id.
        you:
          type: boolean
          description: Whether this is the caller's row.
        entry: {type: string, description: The entry's id.}
        reason:
          type: [string, 'null']
          description: Why they were disqualified.
      required: [chips, display_name, player, prize, rank, rounds_left, rounds_played, status, you]
      description: One entrant's row. The fields that are not always there are shown only to the operator.
    TournamentStandings:
      type: object
      properties:
        next_cursor:
          type: [string, 'null']
          description: Null on the last page. A page may be short without being the last.
        data:
          type: array
          description: Most chips first. Among equals, whoever joined first.
          items: {$ref: '#/components/schemas/TournamentStanding'}
      required: [data, next_cursor]
    TournamentStatus:
      type: string
      enum: [scheduled, running, settling, finished, cancelled]
    TournamentSummary:
      type: object
      properties:
        id: {type: string}
        livemode: {type: boolean}
        name:
          type: string
          description: The operator's own text. Show it as text.
        status:
          description: '`settling` lasts from `ends_at` until the last prize is paid.'
          $ref: '#/components/schemas/TournamentStatus'
        game: {type: string}
        ruleset:
          type: string
          description: What its rounds are played under, however the game changes later.
        currency: {type: string, description: Of the buy-in and the prizes.}
        buy_in: {type: integer, format: int64}
        stack:
          type: integer
          description: The chips that each entrant starts with.
          format: int64
        rounds:
          type: integer
          description: How many each entrant may be dealt.
          format: int64
        starts_at: {type: string, format: date-time}
        ends_at: {type: string, format: date-time}
        prizes:
          type: array
          description: By place, as they were given.
          items: {$ref: '#/components/schemas/Prize'}
        max_entrants: {type: [integer, 'null'], format: int64}
        entrants:
          type: integer
          description: How many have joined.
          format: int64
        pool:
          type: integer
          description: All their buy-ins.
          format: int64
        prize_amounts:
          type: array
          description: What each place pays from the pool as it is now, before any ties.
          items: {type: integer, format: int64}
        prizes_paid:
          type: [integer, 'null']
          description: What all the prizes come to. Null until the ranks are fixed.
          format: int64
        created_at: {type: string, format: date-time}
        finished_at:
          type: [string, 'null']
          format: date-time
          description: When the last prize or refund was paid.
      required: [buy_in, created_at, currency, ends_at, entrants, finished_at, game, id, livemode, max_entrants,
        name, pool, prize_amounts, prizes, prizes_paid, rounds, ruleset, stack, starts_at, status]
      description: A tournament, without its rules or anyone's entry.
    TournamentsReport:
      type: object
      properties:
        next_cursor:
          type: [string, 'null']
          description: Null on the last page. A page may be short without being the last.
        data:
          type: array
          description: The latest to be created first.
          items: {$ref: '#/components/schemas/TournamentsRow'}
      required: [data, next_cursor]
    TournamentsRow:
      type: object
      properties:
        tournament: {type: string}
        name: {type: string}
        game: {type: string}
        currency: {type: string}
        status: {$ref: '#/components/schemas/TournamentStatus'}
        starts_at: {type: string, format: date-time}
        ends_at: {type: string, format: date-time}
        entrants: {type: integer, format: int64}
        buy_ins:
          type: integer
          description: All that were taken, whether or not they were refunded.
          format: int64
        refunds: {type: integer, format: int64}
        prizes:
          type: integer
          description: What has been paid so far.
          format: int64
        held:
          type: integer
          description: The buy-ins of entries that are not settled yet. It is 0 once the tournament is over.
          format: int64
        cost:
          type: integer
          description: '`prizes`, less the buy-ins that the house has kept. It is negative if the house gained.'
          format: int64
      required: [buy_ins, cost, currency, ends_at, entrants, game, held, name, prizes, refunds, starts_at, status,
        tournament]
    Transfer:
      type: object
      properties:
        reference: {type: string}
        livemode: {type: boolean}
        player: {type: string}
        direction: {$ref: '#/components/schemas/Direction'}
        amount: {type: integer, format: int64}
        currency: {type: string}
        metadata:
          type: object
          additionalProperties: {type: string}
        balance_after:
          type: integer
          description: What was available to the player right after it.
          format: int64
        created_at: {type: string, format: date-time}
      required: [amount, balance_after, created_at, currency, direction, livemode, metadata, player, reference]
    TransferList:
      type: object
      properties:
        next_cursor:
          type: [string, 'null']
          description: Null on the last page. A page may be short without being the last.
        data:
          type: array
          description: Newest first.
          items: {$ref: '#/components/schemas/Transfer'}
      required: [data, next_cursor]
    TransfersReport:
      type: object
      properties:
        data:
          type: array
          description: By period and currency. A period in which every sum is 0 has no row, unless it is the last.
          items: {$ref: '#/components/schemas/TransfersRow'}
      required: [data]
    TransfersRow:
      type: object
      properties:
        period:
          type: string
          description: 'In `tz`: an hour as `2030-01-31T18:00:00+05:45`, a day as `2030-01-31`, a week as its Monday,
            and a month as `2030-01`.'
        since:
          type: string
          format: date-time
          description: The first millisecond that the row counts.
        until:
          type: string
          format: date-time
          description: The last millisecond that the row counts.
        currency: {type: string}
        deposits:
          type: integer
          description: Transfers in.
          format: int64
        withdrawals:
          type: integer
          description: Transfers out.
          format: int64
        grants:
          type: integer
          description: Test money given to new players, and to the sandbox's bots.
          format: int64
        wallet_debits:
          type: integer
          description: Stakes and buy-ins that were taken from your own wallet.
          format: int64
        wallet_credits:
          type: integer
          description: What left for your own wallet, whether or not it has accepted it yet.
          format: int64
        adjustments:
          type: integer
          description: What the house paid players in adjustments.
          format: int64
        house_net:
          type: integer
          description: What the house gained from people and bots, promotions included, less `adjustments`.
          format: int64
        held:
          type: integer
          description: 'What players and bots held here at `until`: balances, stakes in open rounds and unsettled
            buy-ins.'
          format: int64
      required: [adjustments, currency, deposits, grants, held, house_net, period, since, until, wallet_credits,
        wallet_debits, withdrawals]
    TurnStartedEvent:
      type: object
      properties:
        type: {type: string, const: turn.started}
        seq:
          type: integer
          description: The table's gapless count, or a solo round's own.
          format: int64
        at: {type: string, format: date-time}
        round:
          type: [string, 'null']
          description: Null for an event of the table itself.
        player: {type: string}
        hand: {type: string, description: 'A hand''s id, or `dealer`.'}
      required: [at, hand, player, round, seq, type]
      description: A hand becomes active.
    TwentyOnePlusThreePayTable:
      type: object
      properties:
        suited_trips:
          type: [integer, 'null']
          description: To 1, for three identical cards.
          minimum: 1
          maximum: 10000
        straight_flush:
          type: [integer, 'null']
          description: To 1, for a straight flush.
          minimum: 1
          maximum: 10000
        three_of_a_kind:
          type: [integer, 'null']
          description: To 1, for three of a kind.
          minimum: 1
          maximum: 10000
        straight:
          type: [integer, 'null']
          description: To 1, for a straight.
          minimum: 1
          maximum: 10000
        flush:
          type: [integer, 'null']
          description: To 1, for a flush.
          minimum: 1
          maximum: 10000
      additionalProperties: false
    UpdateTableRequest:
      type: object
      properties:
        name:
          type: [string, 'null']
          description: Null removes it.
          maxLength: 100
        bet_seconds:
          type: [integer, 'null']
          description: From a round's opening to its deal, at most.
          minimum: 1
          maximum: 86400
        turn_seconds:
          type: [integer, 'null']
          description: For each decision.
          minimum: 1
          maximum: 86400
        on_timeout:
          description: What running out of time on a hand counts as.
          anyOf:
          - {$ref: '#/components/schemas/TimeoutRule'}
          - {type: 'null'}
        listed:
          type: [boolean, 'null']
          description: Whether every player's list shows it.
        metadata:
          type: [object, 'null']
          description: 'Your own notes: up to 20 strings, under keys of up to 40 characters. Only a key may give
            them, but whoever can read the resource sees them.'
          maxProperties: 20
          additionalProperties: {type: string, maxLength: 500}
      additionalProperties: false
      description: A field that is left out stays as it is. `metadata` is replaced whole.
    UpdateWebhookRequest:
      type: object
      properties:
        url:
          type: [string, 'null']
          description: A new URL drops the headers, unless they are sent again with it.
          maxLength: 2000
        types:
          type: [array, 'null']
          description: Only events of these types. Null for all.
          minItems: 1
          maxItems: 100
          items: {$ref: '#/components/schemas/FeedEventType'}
        max_batch:
          type: [integer, 'null']
          description: The most events in one delivery.
          minimum: 1
          maximum: 1000
        headers:
          description: Up to 10 headers to send with each call, such as a gateway's `Authorization`, in 6000 ASCII
            characters. Their values are never shown. They cannot replace the service's own, or be one that frames
            a request, such as `Host`. They replace all that it had, so `{}` or null removes them.
          type: [object, 'null']
          maxProperties: 10
          additionalProperties: {type: string, minLength: 1, maxLength: 4096}
      additionalProperties: false
      description: A field that is left out stays as it is.
    Verdict: {type: string, enum: [verified, failed, open, stacked]}
    Verification:
      type: object
      properties:
        round: {type: string}
        verdict:
          description: An `open` round cannot be checked yet, and a `stacked` test round never.
          $ref: '#/components/schemas/Verdict'
        detail: {type: [string, 'null'], description: Why it `failed`.}
        cards:
          type: array
          description: Once `verified`, the cards that the seeds give, in the order of dealing.
          items: {type: string, pattern: '^[A2-9TJQK][SHDC]$'}
      required: [cards, detail, round, verdict]
    VoidRequest:
      type: object
      properties:
        reason:
          type: [string, 'null']
          description: In your own words. Players see it as `void_reason`.
          maxLength: 500
        force:
          type: [boolean, 'null']
          description: Needed once the cards are out.
      additionalProperties: false
    Wallet:
      type: object
      properties:
        currency: {type: string}
        livemode: {type: boolean}
        url: {type: string}
        header_names:
          type: array
          description: The names of its `headers`.
          items: {type: string}
        paused:
          type: boolean
          description: 'It is not called, and stakes get a 503. `waiting_for` says why. If that is empty, this copy
            of Redis was detached: set the wallet again.'
        waiting_for:
          type: array
          description: What it lacks since it was restored from the archive, which has no secrets. For `secret`,
            rotate it. For `headers`, set the wallet again with them, or with `{}`.
          items: {$ref: '#/components/schemas/MissingSecret'}
        pending:
          type: integer
          description: 'Calls that it has not yet accepted: credits, rollbacks, and debits under way.'
          format: int64
        oldest_pending_at:
          type: [string, 'null']
          format: date-time
          description: When the oldest of them was made.
        last_error:
          type: [string, 'null']
          description: Why the latest call to fail did, even if it has since been accepted.
        last_error_at: {type: [string, 'null'], format: date-time}
        created_at: {type: string, format: date-time}
      required: [created_at, currency, header_names, last_error, last_error_at, livemode, oldest_pending_at, paused,
        pending, url, waiting_for]
    WalletAcceptance:
      type: object
      properties:
        balance:
          type: integer
          description: What the player has after the call, in units. It must be below 2^53. `5000.0` counts as whole.
          format: int64
      required: [balance]
    WalletBalanceCall:
      type: object
      properties:
        player: {type: string}
        currency: {type: string}
        session:
          type: [string, 'null']
          description: From the player's token. An old one is no reason to refuse a credit. A banker's debit has
            the session of their latest move at a player-banked table. It is null in calls that are sent after Redis
            has lost data.
      required: [currency, player, session]
    WalletCallKind: {type: string, enum: [debit, credit, rollback]}
    WalletCallRecord:
      type: object
      properties:
        id: {type: string}
        livemode: {type: boolean}
        kind: {$ref: '#/components/schemas/WalletCallKind'}
        status:
          description: '`pending` until your wallet has accepted it. A debit that does not stand is `rolled_back`.'
          $ref: '#/components/schemas/WalletCallStatus'
        player: {type: string}
        amount: {type: integer, description: In units., format: int64}
        currency: {type: string}
        round:
          type: string
          description: If the debit was rolled back, the round may never have come to exist.
      required: [amount, currency, id, kind, livemode, player, round, status]
    WalletCallStatus: {type: string, enum: [pending, accepted, rolled_back]}
    WalletChange:
      type: string
      enum: [created, moved, updated, rotated, restored]
    WalletCreditCall:
      type: object
      properties:
        player: {type: string}
        currency: {type: string}
        session:
          type: [string, 'null']
          description: From the player's token. An old one is no reason to refuse a credit. A banker's debit has
            the session of their latest move at a player-banked table. It is null in calls that are sent after Redis
            has lost data.
        id:
          type: string
          description: Do each once, and answer a repeat as you did the first time, for ever. Up to 64 characters.
        amount: {type: integer, description: In units., format: int64}
        table: {type: [string, 'null'], description: Null for a solo round.}
        game:
          type: [string, 'null']
          description: Null if the round was opened with no game.
        ruleset:
          type: [string, 'null']
          description: Null, with `game` and `table`, if Redis lost the round and the archive has only its money.
        tournament:
          type: string
          description: For a buy-in, a prize or its refund. `round` is then the entry's id.
        free_bet:
          type: string
          description: 'Only in a round whose main bet is a free bet: its grant''s `reference`.'
        round: {type: string}
        reason:
          description: '`payout` closes a settled round. `refund` is for a lowered bet or a void round. `prize`
            closes an entry in a tournament, and `refund` does if that is cancelled. `adjustment` compensates a
            player after the round has closed. Later releases may add more.'
          $ref: '#/components/schemas/CreditReason'
        closes_round:
          type: boolean
          description: True on exactly one credit to each player with a debit that stands, or a free bet. It may
            be of 0.
      required: [amount, closes_round, currency, game, id, player, reason, round, ruleset, session, table]
    WalletDebitCall:
      type: object
      properties:
        player: {type: string}
        currency: {type: string}
        session:
          type: [string, 'null']
          description: From the player's token. An old one is no reason to refuse a credit. A banker's debit has
            the session of their latest move at a player-banked table. It is null in calls that are sent after Redis
            has lost data.
        id:
          type: string
          description: Do each once, and answer a repeat as you did the first time, for ever. Up to 64 characters.
        amount: {type: integer, description: In units., format: int64}
        table: {type: [string, 'null'], description: Null for a solo round.}
        game:
          type: [string, 'null']
          description: Null if the round was opened with no game.
        ruleset: {type: string, description: What the round is played under.}
        tournament:
          type: string
          description: For a buy-in, a prize or its refund. `round` is then the entry's id.
        free_bet:
          type: string
          description: 'Only in a round whose main bet is a free bet: its grant''s `reference`.'
        round:
          type: string
          description: It may never come to exist, and the debit is then rolled back.
        reason:
          description: '`cover` is a banker''s, and `buy_in` a tournament''s. Later releases may add more.'
          $ref: '#/components/schemas/DebitReason'
      required: [amount, currency, game, id, player, reason, round, ruleset, session, table]
    WalletList:
      type: object
      properties:
        data:
          type: array
          description: By currency.
          items: {$ref: '#/components/schemas/Wallet'}
      required: [data]
    WalletRefusal:
      type: object
      properties:
        code:
          type: string
          description: '`insufficient_funds`, or any other of your own, which the player gets as `wallet_refused`.
            If a banker lacks funds, the bettor gets `bank_cannot_cover`. If a player lacks funds while a credit
            to them is pending, the move gets a 503.'
        detail:
          type: string
          description: With a code of your own, the player is shown its first 200 characters, unless the debit was
            a banker's.
      required: [code, detail]
    WalletRollbackCall:
      type: object
      properties:
        player: {type: string}
        currency: {type: string}
        session:
          type: [string, 'null']
          description: From the player's token. An old one is no reason to refuse a credit. A banker's debit has
            the session of their latest move at a player-banked table. It is null in calls that are sent after Redis
            has lost data.
        id:
          type: string
          description: Do each once, and answer a repeat as you did the first time, for ever. Up to 64 characters.
        amount: {type: integer, description: In units., format: int64}
        debit:
          type: string
          description: The `id` of the debit, which you may not have seen.
      required: [amount, currency, debit, id, player, session]
    WalletWithSecret:
      type: object
      properties:
        currency: {type: string}
        livemode: {type: boolean}
        url: {type: string}
        header_names:
          type: array
          description: The names of its `headers`.
          items: {type: string}
        paused:
          type: boolean
          description: 'It is not called, and stakes get a 503. `waiting_for` says why. If that is empty, this copy
            of Redis was detached: set the wallet again.'
        waiting_for:
          type: array
          description: What it lacks since it was restored from the archive, which has no secrets. For `secret`,
            rotate it. For `headers`, set the wallet again with them, or with `{}`.
          items: {$ref: '#/components/schemas/MissingSecret'}
        pending:
          type: integer
          description: 'Calls that it has not yet accepted: credits, rollbacks, and debits under way.'
          format: int64
        oldest_pending_at:
          type: [string, 'null']
          format: date-time
          description: When the oldest of them was made.
        last_error:
          type: [string, 'null']
          description: Why the latest call to fail did, even if it has since been accepted.
        last_error_at: {type: [string, 'null'], format: date-time}
        created_at: {type: string, format: date-time}
        secret:
          type: string
          description: It signs the calls. No read shows it again.
      required: [created_at, currency, header_names, last_error, last_error_at, livemode, oldest_pending_at, paused,
        pending, secret, url, waiting_for]
    Webhook:
      type: object
      properties:
        id: {type: string}
        livemode: {type: boolean}
        url: {type: string}
        types:
          type: [array, 'null']
          description: The types of event that it gets. Null for all.
          items: {type: string}
        max_batch: {type: integer, format: int64}
        status:
          description: '`paused` by you, by a 410, or by three days of failure.'
          $ref: '#/components/schemas/WebhookStatus'
        after:
          type: integer
          description: The `seq` up to which all has been delivered.
          format: int64
        last_error:
          type: [string, 'null']
          description: Why the last try failed. Null once one succeeds, or it is resumed.
        failing_since: {type: [string, 'null'], format: date-time}
        next_try_at:
          type: [string, 'null']
          format: date-time
          description: Null unless it is failing.
        created_at: {type: string, format: date-time}
        header_names:
          type: array
          description: The names of its `headers`.
          items: {type: string}
        waiting_for:
          type: array
          description: What it lacks since it was restored from the archive, which has no secrets. It is `paused`
            meanwhile. For `secret`, rotate it. For `headers`, set them again, or send `{}`.
          items: {$ref: '#/components/schemas/MissingSecret'}
      required: [after, created_at, failing_since, header_names, id, last_error, livemode, max_batch, next_try_at,
        status, types, url, waiting_for]
    WebhookAttempt:
      type: object
      properties:
        at:
          type: string
          format: date-time
          description: When it was sent.
        duration_ms:
          type: integer
          description: How long the receiver took to answer, or the try to fail.
          format: int64
        status:
          type: [integer, 'null']
          description: The receiver's HTTP status. Null if it gave none.
          format: int64
        error:
          type: [string, 'null']
          description: Why it failed. Null if the status is 2xx.
        test:
          type: boolean
          description: Whether it was a `webhook.test`.
        events:
          type: integer
          description: How many events it held.
          format: int64
        first_seq:
          type: [integer, 'null']
          description: The `seq` of its first event. Null for a test.
          format: int64
        last_seq:
          type: [integer, 'null']
          description: The `seq` of its last event. Null for a test.
          format: int64
      required: [at, duration_ms, error, events, first_seq, last_seq, status, test]
    WebhookAttemptList:
      type: object
      properties:
        data:
          type: array
          description: The last 100, newest first.
          items: {$ref: '#/components/schemas/WebhookAttempt'}
      required: [data]
    WebhookChange:
      type: string
      enum: [created, updated, rotated, resumed, paused, deleted]
    WebhookList:
      type: object
      properties:
        data:
          type: array
          description: All of them, oldest first.
          items: {$ref: '#/components/schemas/Webhook'}
      required: [data]
    WebhookStatus: {type: string, enum: [active, failing, paused]}
    WebhookWithSecret:
      type: object
      properties:
        id: {type: string}
        livemode: {type: boolean}
        url: {type: string}
        types:
          type: [array, 'null']
          description: The types of event that it gets. Null for all.
          items: {type: string}
        max_batch: {type: integer, format: int64}
        status:
          description: '`paused` by you, by a 410, or by three days of failure.'
          $ref: '#/components/schemas/WebhookStatus'
        after:
          type: integer
          description: The `seq` up to which all has been delivered.
          format: int64
        last_error:
          type: [string, 'null']
          description: Why the last try failed. Null once one succeeds, or it is resumed.
        failing_since: {type: [string, 'null'], format: date-time}
        next_try_at:
          type: [string, 'null']
          format: date-time
          description: Null unless it is failing.
        created_at: {type: string, format: date-time}
        header_names:
          type: array
          description: The names of its `headers`.
          items: {type: string}
        waiting_for:
          type: array
          description: What it lacks since it was restored from the archive, which has no secrets. It is `paused`
            meanwhile. For `secret`, rotate it. For `headers`, set them again, or send `{}`.
          items: {$ref: '#/components/schemas/MissingSecret'}
        secret:
          type: string
          description: '`whsec_…`, to verify deliveries with. No read shows it again.'
      required: [after, created_at, failing_since, header_names, id, last_error, livemode, max_batch, next_try_at,
        secret, status, types, url, waiting_for]
    You:
      type: object
      properties:
        player: {type: string}
        turn:
          type: integer
          description: Rises with each of your moves and timeouts. Send it back to guard against a double tap.
          format: int64
        hand:
          type: [string, 'null']
          description: The hand that is yours to play now.
        actions:
          type: array
          description: Exactly what would be accepted now.
          items: {$ref: '#/components/schemas/Offer'}
        costs:
          type: object
          description: What each offered action would stake. For `insure`, on all your boxes.
          additionalProperties: {type: integer, format: int64}
        unavailable:
          type: object
          description: On your turn, why not `double` or `split`.
          additionalProperties: {$ref: '#/components/schemas/Obstacle'}
        even_money:
          type: array
          description: While `insure` is offered, your boxes that may take even money.
          items: {type: integer, format: int64}
        balance:
          type: integer
          description: What is available to you, in the round's currency.
          format: int64
        in_play:
          type: integer
          description: 'What this round holds of yours: your stakes, or a banker''s cover. 0 once it has ended.'
          format: int64
        net:
          type: [integer, 'null']
          description: Your whole result, once the round has ended.
          format: int64
        net_if_quit:
          description: What `net` will be if you quit now. Null where leaving is free.
          anyOf:
          - {$ref: '#/components/schemas/NetBounds'}
          - {type: 'null'}
      required: [actions, balance, costs, even_money, hand, in_play, net, net_if_quit, player, turn, unavailable]
      description: 'The caller''s own part in the round: all that a client needs to draw its buttons.'
  responses:
    MalformedRequestOrPlayerRequired:
      description: |
        - `malformed_request`: The request cannot be read.
        - `player_required`: The request needs a player.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example:
            type: urn:blackjack:problem:malformed_request
            title: The request cannot be read
            status: 400
            code: malformed_request
            detail: What to do next, in a sentence.
    UnauthorizedOrTokenExpired:
      description: |
        - `unauthorized`: The key or token is missing or not valid.
        - `token_expired`: The token has expired.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example:
            type: urn:blackjack:problem:unauthorized
            title: The key or token is missing or not valid
            status: 401
            code: unauthorized
            detail: What to do next, in a sentence.
    Forbidden:
      description: '`forbidden`: This caller may not do that.'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example:
            type: urn:blackjack:problem:forbidden
            title: This caller may not do that
            status: 403
            code: forbidden
            detail: What to do next, in a sentence.
    NotFound:
      description: '`not_found`: Not found.'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example:
            type: urn:blackjack:problem:not_found
            title: Not found
            status: 404
            code: not_found
            detail: What to do next, in a sentence.
    BodyTooLarge:
      description: '`body_too_large`: The body is too large.'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example:
            type: urn:blackjack:problem:body_too_large
            title: The body is too large
            status: 413
            code: body_too_large
            detail: What to do next, in a sentence.
    ValidationFailedOrIdempotencyKeyReused:
      description: |
        - `validation_failed`: The request has invalid fields.
        - `idempotency_key_reused`: The Idempotency-Key belongs to another request.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example:
            type: urn:blackjack:problem:validation_failed
            title: The request has invalid fields
            status: 422
            code: validation_failed
            detail: What to do next, in a sentence.
    RateLimited:
      description: '`rate_limited`: Too many requests.'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example:
            type: urn:blackjack:problem:rate_limited
            title: Too many requests
            status: 429
            code: rate_limited
            detail: What to do next, in a sentence.
      headers:
        Retry-After: {$ref: '#/components/headers/Retry-After'}
    Unavailable:
      description: '`unavailable`: The service is unavailable.'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example:
            type: urn:blackjack:problem:unavailable
            title: The service is unavailable
            status: 503
            code: unavailable
            detail: What to do next, in a sentence.
      headers:
        Retry-After: {$ref: '#/components/headers/Retry-After'}
    MalformedRequest:
      description: '`malformed_request`: The request cannot be read.'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example:
            type: urn:blackjack:problem:malformed_request
            title: The request cannot be read
            status: 400
            code: malformed_request
            detail: What to do next, in a sentence.
    ValidationFailed:
      description: '`validation_failed`: The request has invalid fields.'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example:
            type: urn:blackjack:problem:validation_failed
            title: The request has invalid fields
            status: 422
            code: validation_failed
            detail: What to do next, in a sentence.
    ArchiveRequired:
      description: '`archive_required`: The service has no archive.'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example:
            type: urn:blackjack:problem:archive_required
            title: The service has no archive
            status: 501
            code: archive_required
            detail: What to do next, in a sentence.
  parameters:
    Player-Id:
      name: Player-Id
      description: With a key, the player to act for. A token needs none.
      schema:
        type: string
        pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,127}$
      in: header
    Idempotency-Key:
      name: Idempotency-Key
      description: For at least 24 hours, a retry with the same key changes nothing. It returns the first status
        code, the resource as it is now, and every event since the first request. Keys are separate for each operator,
        mode and player. A request that returned a 4xx does not use up its key. A different request with the same
        key returns `idempotency_key_reused`, but reuse in another round may go unnoticed. A retry for a round that
        has left Redis returns 503 while the archive's database is down.
      schema: {type: string, minLength: 1, maxLength: 255}
      in: header
    RoundId:
      name: id
      description: A round's `id`.
      schema: {type: string, minLength: 1}
      in: path
      required: true
    TableId:
      name: id
      description: A table's `id`.
      schema: {type: string, minLength: 1}
      in: path
      required: true
    PlayerId:
      name: id
      description: Your own id for the player.
      schema:
        type: string
        pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,127}$
        examples: [ann]
      in: path
      required: true
    RulesetId:
      name: id
      description: '`classic`, `friends`, one of your own, or a game''s `ruleset`.'
      schema:
        type: string
        pattern: ^[a-z0-9_-]{1,64}(\.[0-9a-f]{12})?$
        examples: [classic]
      in: path
      required: true
    GameId:
      name: id
      description: Your own id for the game.
      schema:
        type: string
        pattern: ^[a-z0-9_-]{1,64}$
        examples: [high-rollers]
      in: path
      required: true
    Currency:
      name: currency
      description: The currency that the wallet holds.
      schema:
        type: string
        pattern: ^[A-Z0-9_]{2,12}$
        examples: [PLAY]
      in: path
      required: true
    KeyId:
      name: id
      description: A key's `id`, which is not its secret.
      schema: {type: string, minLength: 1}
      in: path
      required: true
    WebhookId:
      name: id
      description: A webhook's `id`.
      schema: {type: string, minLength: 1}
      in: path
      required: true
    Reference:
      name: reference
      description: Your own reference for the transfer.
      schema:
        type: string
        pattern: ^[A-Za-z0-9_$][A-Za-z0-9_$.:@|+=-]{0,254}$
        examples: [order-1042]
      in: path
      required: true
  headers:
    Request-Id:
      description: Quote it when you report a problem.
      schema: {type: string}
    Idempotent-Replayed:
      description: '`true` if this repeats an earlier request with the same key.'
      schema: {type: string}
    Ledger-Rewinds:
      description: The page's `rewinds`, for which CSV has no other place.
      schema: {type: integer}
    Next-Cursor:
      description: The page's `next_cursor`, for which CSV has no other place.
      schema: {type: string}
    Retry-After:
      description: Seconds to wait before you try again.
      schema: {type: integer}
  examples:
    Round:
      value:
        id: rnd_06ba1ef60b88005f0c9a7e3b1d2468
        version: 1
        status: playing
        livemode: false
        game: null
        ruleset: classic
        currency: PLAY
        table: null
        tournament: null
        free_bet: null
        free_stake: null
        dealer: {player: null, cards: [null, 6S], total: 6, hard_total: 6}
        hands:
        - id: h1
          player: ann
          box: 1
          cards: [JD, 7C]
          total: 17
          hard_total: 17
          bet: 1000
          doubled: false
          status: active
          split_from: null
          result: null
        side_bets: []
        results: []
        waiting_on:
        - {player: ann, hand: h1}
        deadline: {at: '2030-01-02T10:00:00.000Z', in_ms: 86400000}
        you:
          player: ann
          turn: 3
          hand: h1
          actions: [hit, stand, double]
          costs: {double: 1000}
          unavailable: {split: not_a_pair}
          even_money: []
          balance: 99000
          in_play: 1000
          net: null
          net_if_quit: null
        shoe: null
        fairness:
          algorithm: hmac-sha256-v1
          decks: 6
          server_seed_hash: a8ae6e6ee929abea3afcfc5258c8ccd6f85273e0d4626d26c7279f3250f77c8e
          server_seed: null
          client_seeds:
          - {player: ann, seed: lucky-7}
          next_server_seed_hash: 60e05bd1b195af2f94112fa7197a5c88289058840ce7c6df9693756bc6250f55
        events:
        - seq: 1
          at: '2030-01-01T10:00:00.000Z'
          round: rnd_06ba1ef60b88005f0c9a7e3b1d2468
          type: round.opened
          banker: null
        - seq: 2
          at: '2030-01-01T10:00:00.000Z'
          round: rnd_06ba1ef60b88005f0c9a7e3b1d2468
          type: bets.placed
          player: ann
          bets:
          - {hand: h1, box: 1, amount: 1000}
          side_bets: []
        - seq: 3
          at: '2030-01-01T10:00:00.000Z'
          round: rnd_06ba1ef60b88005f0c9a7e3b1d2468
          type: player.ready
          player: ann
          by: player
        - seq: 4
          at: '2030-01-01T10:00:00.000Z'
          round: rnd_06ba1ef60b88005f0c9a7e3b1d2468
          type: card.dealt
          hand: h1
          card: JD
          total: 10
          hard_total: 10
        - seq: 5
          at: '2030-01-01T10:00:00.000Z'
          round: rnd_06ba1ef60b88005f0c9a7e3b1d2468
          type: card.dealt
          hand: dealer
          card: null
          total: null
          hard_total: null
        - seq: 6
          at: '2030-01-01T10:00:00.000Z'
          round: rnd_06ba1ef60b88005f0c9a7e3b1d2468
          type: card.dealt
          hand: h1
          card: 7C
          total: 17
          hard_total: 17
        - seq: 7
          at: '2030-01-01T10:00:00.000Z'
          round: rnd_06ba1ef60b88005f0c9a7e3b1d2468
          type: card.dealt
          hand: dealer
          card: 6S
          total: 6
          hard_total: 6
        - seq: 8
          at: '2030-01-01T10:00:00.000Z'
          round: rnd_06ba1ef60b88005f0c9a7e3b1d2468
          type: turn.started
          player: ann
          hand: h1
        metadata: {}
        created_at: '2030-01-01T10:00:00.000Z'
        ended_at: null
        end_reason: null
        void_reason: null
    Table:
      value:
        id: tbl_06ba1ef60b88005f0c9a7e3b1d2468
        status: open
        livemode: false
        name: Friday night
        game: null
        ruleset: friends
        bank: players
        seats: 4
        currency: PLAY
        bet_seconds: 30
        turn_seconds: 30
        on_timeout: stand
        listed: false
        next_settings: null
        private: false
        invite_code: null
        creator: null
        overflow: false
        overflow_of: null
        banker: ann
        players:
        - seat: 1
          player: ann
          display_name: Ann
          away: false
          leaving: false
          bot: false
        - seat: 2
          player: bob
          display_name: Bob
          away: false
          leaving: false
          bot: false
        round: null
        seq: 3
        next_server_seed_hash: a8ae6e6ee929abea3afcfc5258c8ccd6f85273e0d4626d26c7279f3250f77c8e
        metadata: {}
        created_at: '2030-01-01T10:00:00.000Z'
    Player:
      value:
        id: ann
        livemode: false
        balances:
          PLAY: {available: 99000, in_play: 1000}
        next_server_seed_hash: a8ae6e6ee929abea3afcfc5258c8ccd6f85273e0d4626d26c7279f3250f77c8e
        suspension: null
        exclusion: null
        limits: {}
    Token:
      value:
        token: pt_...
        player: ann
        expires_at: '2030-01-01T10:00:00.000Z'
    Transfer:
      value:
        reference: order-1042
        livemode: false
        player: ann
        direction: in
        amount: 5000
        currency: PLAY
        metadata: {}
        balance_after: 105000
        created_at: '2030-01-01T10:00:00.000Z'
    Ruleset:
      value:
        id: classic
        rules:
          decks: 6
          blackjack_pays: [3, 2]
          insurance_pays: [2, 1]
          dealer_hits_soft_17: false
          dealer_peeks: true
          double_on: any
          double_after_hit: false
          double_after_split: true
          split_by: value
          max_split_hands: 2
          resplit_aces: false
          hit_split_aces: false
          double_split_aces: false
          surrender: none
          max_boxes: 3
          hide_first_card: false
          banker_decides: false
          side_bets: {}
          min_bet: 100
          max_bet: 100000
          bet_step: 100
          max_side_bet: 10000
          chips: [100, 500, 1000, 2500, 10000]
          units_per_chip: 100
          charlie: null
          original_bets_only: false
          double_for_less: false
          rounding: none
          cut_card: null
          rake: null
        text: |-
          Get closer to 21 than the dealer without going over. Court cards count 10, and an ace counts 11 or 1. The shoe has 6 decks and is shuffled for every round. A win pays 1 to 1, and equal totals push. A blackjack, 21 on your first two cards, pays 3 to 2.

          Bet from 1 chip to 1,000 chips on each of up to 3 hands, in steps of 1 chip.

          Dealer must stand on 17, and must draw to 16. With an ace or a ten-value showing, the dealer peeks, and a blackjack ends the round at once.

          When the dealer shows an ace, you may insure each hand for half its bet. Insurance pays 2 to 1 if the dealer has blackjack. With a blackjack of your own you may take even money instead: a sure win of 1 to 1.

          Hit for another card, or stand. A hand that reaches 21 stands by itself. You may double on any two cards, and get exactly one more.

          You may split two cards of the same value, once. 21 on a split hand is no blackjack. Split aces take one card each. You may double after a split, but not aces.
        dealer_rule: Dealer must stand on 17, and must draw to 16
        archived: false
  securitySchemes:
    key:
      type: http
      scheme: bearer
      description: An operator's `sk_test_…` or `sk_live_…` key. Keep it on your backend.
    token:
      type: http
      scheme: bearer
      description: A player's `pt_…` token.
