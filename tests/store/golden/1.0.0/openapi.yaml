openapi: 3.1.0
info:
  description: |
    Casino blackjack, and a social table where the bank passes from player to player.

    - **Callers.** Your server uses its secret key, and plays on someone's behalf by naming them in `Player-Id`.
      An app uses a player token, which expires. Test and live data are separate worlds.
    - **Money** is an integer count of units. The built-in rule sets count 100 to a chip.
    - **Cards** are rank then suit: `AS`, `TD`, `9C`. A card hidden from you is `null`.
    - **Bodies** are JSON of up to 64 KiB, whatever the `Content-Type`. No body means `{}`, and `null` for an
      optional field means that it is absent. Unknown fields are refused.
    - **Retries.** Send an `Idempotency-Key` with every POST. After a 503 or a lost connection, send the same
      request with the same key: it takes effect once.
    - **A client needs no rule.** `you.actions` is exactly what would be accepted, and `events` what to animate.
    - **Responses may gain** fields, enum values and event types.

    **A first round.** Create a round with `{"amount": 1000, "deal": true}`. While its `you.actions` is not empty,
    send `insure` or `act`. Every answer is the whole round.

    Every error is a `Problem` with a stable `code`. Each operation lists the codes that it can give.
  title: blackjack-service
  version: 1.0.0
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
- name: rulesets
  description: 'Rule sets: the built-in `classic` and `friends`, and any of your own.'
- name: odds
  description: The exact house edge of any rule set, and the true value of each move.
- name: sandbox
  description: In test mode, choose the cards and the clock, to reach any situation on purpose.
- name: play
  description: The browser table, and the guest tokens that let anyone try it. None needs a key.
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
        bets, it joins that round and answers 200. Takes a player's token, or the operator's key with `Player-Id`.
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
            - `balance_limit`: The wallet would hold too much.
            - `too_many_open_rounds`: The player has too many open rounds.
            - `ruleset_archived`: The rule set is archived.
            - `player_suspended`: The player is suspended.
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
      description: A player gets their own, or a table's. `since` and `until` go by `created_at`.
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
        now. Takes a player's token, or the operator's key with `Player-Id`.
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
            - `balance_limit`: The wallet would hold too much.
            - `player_suspended`: The player is suspended.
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
        at once. Takes a player's token, or the operator's key with `Player-Id`.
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
      description: Only when the dealer shows an ace, and `you.actions` says `insure`. Takes a player's token, or
        the operator's key with `Player-Id`.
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
      description: Each shows what you could see when it happened.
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
  /v1/rounds/{id}/finish:
    post:
      operationId: finish_round
      tags: [rounds]
      summary: Play an open round out as timeouts
      description: Insurance is declined and every hand stands. Nobody is counted as having quit or gone away. Takes
        the operator's key, without `Player-Id`.
      security:
      - {key: []}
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
      description: Every stake comes back. Takes the operator's key, without `Player-Id`.
      security:
      - {key: []}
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
      description: It seats nobody. In live mode only the operator may.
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
          description: '`ruleset_archived`: The rule set is archived.'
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
        name: ruleset
        description: Only tables under this rule set.
        schema: {type: string, pattern: '^[a-z0-9_-]{1,64}$'}
        required: false
      - in: query
        name: has_seat
        description: Only tables with a free seat, or without one.
        schema: {type: boolean}
        required: false
      - in: query
        name: mine
        description: Only tables that you sit at, or that you do not.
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
  /v1/tables/{id}/join:
    post:
      operationId: join_table
      tags: [tables]
      summary: Sit down
      description: If you are seated already, you stay put and are no longer away or leaving. New values apply next
        round. Takes a player's token, or the operator's key with `Player-Id`.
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
  /v1/tables/{id}/leave:
    post:
      operationId: leave_table
      tags: [tables]
      summary: Get up
      description: 'With no stake in a dealt round you leave at once, and any bets come back. Otherwise `now` is
        quitting: a player forfeits their hands, and a banker pays every hand as a winner. Takes a player''s token,
        or the operator''s key with `Player-Id`.'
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
          description: '`not_seated`: The player has no seat at the table.'
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
              example:
                type: urn:blackjack:problem:not_seated
                title: The player has no seat at the table
                status: 409
                code: not_seated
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
        and `status` becomes `closed`. Takes the operator's key, without `Player-Id`.
      security:
      - {key: []}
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
      description: Send the `seq` of the last event that you have as `after`.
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
      description: First come any events after `Last-Event-ID`, then the table. `EventSource` cannot send a token,
        so use `fetch` in a browser. Reconnect when it closes, as it does at a token's expiry or a worker's stop.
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
      description: Takes a player's token, or the operator's key with `Player-Id`.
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
  /v1/players/{id}:
    get:
      operationId: get_player
      tags: [players]
      summary: Read a player
      description: Takes the operator's key, without `Player-Id`.
      security:
      - {key: []}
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
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/players/{id}/tokens:
    post:
      operationId: create_token
      tags: [players]
      summary: Create a player token
      description: It is what a browser or a phone holds in place of your key. Takes the operator's key, without
        `Player-Id`.
      security:
      - {key: []}
      parameters:
      - {$ref: '#/components/parameters/PlayerId'}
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
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Token'}
              examples:
                example: {$ref: '#/components/examples/Token'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/UnauthorizedOrTokenExpired'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: revoke_tokens
      tags: [players]
      summary: Revoke all of a player's tokens
      description: They stop working within 5 seconds. Takes the operator's key, without `Player-Id`.
      security:
      - {key: []}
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
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/players/{id}/suspend:
    post:
      operationId: suspend_player
      tags: [players]
      summary: Suspend a player
      description: They cannot bet or bank. Dealt rounds finish, and their money can leave. Takes the operator's
        key, without `Player-Id`.
      security:
      - {key: []}
      parameters:
      - {$ref: '#/components/parameters/PlayerId'}
      - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SuspendRequest'}
            example: {until: '2099-01-01T00:00:00Z'}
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
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422':
          $ref: '#/components/responses/ValidationFailedOrIdempotencyKeyReused'
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: lift_suspension
      tags: [players]
      summary: Lift a suspension
      description: Takes the operator's key, without `Player-Id`.
      security:
      - {key: []}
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
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/transfers:
    post:
      operationId: create_transfer
      tags: [money]
      summary: Move money into or out of a wallet
      description: A reference works once, for ever. Repeated alike it answers 200 and moves nothing. Takes the
        operator's key, without `Player-Id`.
      security:
      - {key: []}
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
  /v1/transfers/{reference}:
    get:
      operationId: get_transfer
      tags: [money]
      summary: Read a transfer
      description: Takes the operator's key, without `Player-Id`.
      security:
      - {key: []}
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
        no row is missed or repeated. Takes the operator''s key, without `Player-Id`.'
      security:
      - {key: []}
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
        name: limit
        description: How many at most. 50 by default.
        schema: {type: integer, minimum: 1, maximum: 200}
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
        description: Only what went into or out of this round.
        schema: {type: string, maxLength: 200}
        required: false
      responses:
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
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
  /v1/reports/summary:
    get:
      operationId: get_summary
      tags: [money]
      summary: Read the daily summary
      description: One row for each UTC day and currency. A round counts on the day that it ended. A time in `since`
        or `until` stands for its whole day. Takes the operator's key, without `Player-Id`.
      security:
      - {key: []}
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
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/rulesets:
    get:
      operationId: list_rulesets
      tags: [rulesets]
      summary: List rule sets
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
        `Player-Id`.
      security:
      - {key: []}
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
      description: An archived one, built-in or not, takes no new rounds or tables. Open rounds play on. Takes the
        operator's key, without `Player-Id`.
      security:
      - {key: []}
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
  /v1/rulesets/{id}/odds:
    get:
      operationId: get_odds
      tags: [odds]
      summary: Read a rule set's exact odds and best play
      description: A worker's first answer for a rule set can take a second.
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
        values are for each unit staked on the hands that await comparison. Takes a player's token, or the operator's
        key with `Player-Id`.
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
      description: 'That round says `algorithm: "stacked"`. Takes the operator''s test key, without `Player-Id`.'
      security:
      - {key: []}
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
      description: Takes the operator's test key, without `Player-Id`.
      security:
      - {key: []}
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
        that guest (200). Anything else gets a new guest (201).
      security: []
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
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Guest'}
        '200':
          description: OK
          headers:
            Request-Id: {$ref: '#/components/headers/Request-Id'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Guest'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '422': {$ref: '#/components/responses/ValidationFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /play:
    get:
      operationId: get_play_page
      tags: [play]
      summary: Open the browser table
      description: Its fragment may give `token`, `table`, `ruleset` and `currency`, as in `/play#token=pt_…`.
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
      summary: Check that the worker can reach Redis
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
components:
  schemas:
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
      required: [action]
      additionalProperties: false
    Action:
      type: string
      enum: [hit, stand, double, split, surrender]
    ArchiveRequest:
      type: object
      properties:
        archived:
          type: [boolean, 'null']
          description: True by default. False brings the rule set back.
      additionalProperties: false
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
          description: Held by open rounds, as stakes or as a banker's cover.
          format: int64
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
        side_bets:
          type: [array, 'null']
          description: All your side bets.
          minItems: 0
          maxItems: 63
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
        side_bets:
          type: [array, 'null']
          description: All your side bets.
          minItems: 0
          maxItems: 63
          items: {$ref: '#/components/schemas/SideBetOrder'}
        ruleset:
          type: [string, 'null']
          description: '`classic` by default.'
          pattern: ^[a-z0-9_-]{1,64}$
        currency:
          type: [string, 'null']
          description: '`PLAY` by default.'
          pattern: ^[A-Z0-9_]{2,12}$
        table:
          type: [string, 'null']
          description: Opens this table's next round, or joins the one that is taking bets.
          maxLength: 100
        deal:
          type: [boolean, 'null']
          description: Deals too. At a table, says that you are ready.
        server_seed_hash:
          type: [string, 'null']
          description: The hash that you saw. If another is on show, the answer is `seed_changed`.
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
        ruleset:
          type: [string, 'null']
          description: '`friends` by default.'
          pattern: ^[a-z0-9_-]{1,64}$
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
        rulesets:
          type: [array, 'null']
          description: The only rule sets that it may list and play. Required in live mode.
          minItems: 0
          maxItems: 100
          items: {type: string, pattern: '^[a-z0-9_-]{1,64}$'}
        currencies:
          type: [array, 'null']
          description: The only currencies that it may list and play for.
          minItems: 0
          maxItems: 100
          items: {type: string, pattern: '^[A-Z0-9_]{2,12}$'}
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
    DaySummary:
      type: object
      properties:
        rounds:
          type: integer
          description: Those that were settled. A void round does not count.
          format: int64
        staked:
          type: integer
          description: On hands, side bets and insurance. A banker's cover is no stake.
          format: int64
        returned:
          type: integer
          description: What came back on those stakes, the stakes included.
          format: int64
        house_net:
          type: integer
          description: '`staked` less `returned`, in the rounds that the house banked.'
          format: int64
        day: {type: string, description: 'A UTC day, as 2030-01-31.'}
        currency: {type: string}
        deposits: {type: integer, format: int64}
        withdrawals: {type: integer, format: int64}
        grants:
          type: integer
          description: Test money given to new players.
          format: int64
        by_ruleset:
          type: object
          description: By the rule set's id.
          additionalProperties: {$ref: '#/components/schemas/PlaySummary'}
      required: [by_ruleset, currency, day, deposits, grants, house_net, returned, rounds, staked, withdrawals]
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
    Decider: {type: string, enum: [player, timeout, operator]}
    Decision:
      type: string
      enum: [hit, stand, double, split, surrender, quit]
    Direction: {type: string, enum: [in, out]}
    DoubleRule: {type: string, enum: [any, 9-11, 10-11, none]}
    EndReason:
      type: string
      enum: [played, banker_quit, no_bets, expired, banker_left, operator, restarted]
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
      - {$ref: '#/components/schemas/RoundEndedEvent'}
      - {$ref: '#/components/schemas/PlayerJoinedEvent'}
      - {$ref: '#/components/schemas/PlayerUpdatedEvent'}
      - {$ref: '#/components/schemas/PlayerLeftEvent'}
      - {$ref: '#/components/schemas/BankPassedEvent'}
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
          round.ended: '#/components/schemas/RoundEndedEvent'
          player.joined: '#/components/schemas/PlayerJoinedEvent'
          player.updated: '#/components/schemas/PlayerUpdatedEvent'
          player.left: '#/components/schemas/PlayerLeftEvent'
          bank.passed: '#/components/schemas/BankPassedEvent'
          table.closed: '#/components/schemas/TableClosedEvent'
    EventList:
      type: object
      properties:
        data:
          type: array
          description: Oldest first.
          items: {$ref: '#/components/schemas/Event'}
      required: [data]
    Fairness:
      type: object
      properties:
        algorithm:
          description: '`stacked` is a test shoe. In `hmac-sha256-v1` the shoe''s N cards start in order: deck by
            deck, suits `SHDC`, ranks `A23456789TJQK`. Block b = 0, 1, 2… is the HMAC-SHA256 of `SEEDS:b` under
            the server seed''s text, where SEEDS is the client seeds joined by commas. The blocks are one stream
            of big-endian 32-bit words. For the i-th `card.dealt`, from 0, with m = N - i: take words until one,
            w, is below 2^32 - (2^32 mod m), swap places i and i + (w mod m), and deal place i.'
          $ref: '#/components/schemas/ShuffleAlgorithm'
        decks: {type: integer, format: int64}
        server_seed_hash:
          type: string
          description: The SHA-256 of the server seed's text.
        server_seed:
          type: [string, 'null']
          description: Revealed when the round ends.
        client_seeds:
          type: array
          description: In seat order.
          items: {$ref: '#/components/schemas/ClientSeed'}
        next_server_seed_hash:
          type: string
          description: For the next round of this player, or this table.
      required: [algorithm, client_seeds, decks, next_server_seed_hash, server_seed, server_seed_hash]
      description: What it takes to check the shuffle, once the round has ended.
    Flaw:
      type: object
      properties:
        pointer:
          type: string
          description: A JSON Pointer to the field, or the query parameter, at fault.
        detail: {type: string}
      required: [detail, pointer]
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
          description: The stake now on the hand.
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
      enum: [waiting, active, stood, blackjack, bust, surrendered, forfeited]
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
          description: For each legal action, what it wins on average, in bets of that hand.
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
      description: The dealer shows an ace, and everyone with a bet must answer.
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
      required: [accept]
      additionalProperties: false
    JoinRequest:
      type: object
      properties:
        display_name:
          type: [string, 'null']
          description: What the others see.
          maxLength: 40
        bank_limit:
          type: [integer, 'null']
          description: The most that you risk in one round as banker; 0 never banks. Required in live mode.
          minimum: 0
          maximum: 10000000000000
          format: int64
      additionalProperties: false
    LeaveRequest:
      type: object
      properties:
        when:
          description: '`now` forfeits your stake in a dealt round. `after_round` by default.'
          anyOf:
          - {$ref: '#/components/schemas/LeaveTime'}
          - {type: 'null'}
      additionalProperties: false
    LeaveTime: {type: string, enum: [after_round, now]}
    Ledger:
      type: object
      properties:
        data:
          type: array
          description: Oldest first. Fewer than `limit` means that there are no more yet.
          items: {$ref: '#/components/schemas/LedgerRow'}
      required: [data]
    LedgerKind:
      type: string
      enum: [grant, deposit, withdrawal, stake, payout, refund, house]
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
        round: {type: [string, 'null']}
        reference:
          type: [string, 'null']
          description: Of the transfer, for a deposit or a withdrawal.
      required: [amount, at, balance_after, currency, from, kind, player, reference, round, seq, to]
    Obstacle:
      type: string
      enum: [not_a_pair, not_two_cards, split_limit, house_rule, insufficient_funds]
    Odds:
      type: object
      properties:
        house_edge:
          type: number
          description: The player's mean loss for each unit first bet. A gain is negative.
        side_bets:
          type: object
          description: By type.
          additionalProperties: {$ref: '#/components/schemas/SideBetOdds'}
        strategy: {$ref: '#/components/schemas/Strategy'}
        method:
          type: string
          description: The convention, and any approximation.
      required: [house_edge, method, side_bets, strategy]
    Offer:
      type: string
      enum: [bet, deal, insure, hit, stand, double, split, surrender]
    Outcome:
      type: string
      enum: [blackjack, win, push, lose, bust, surrender, forfeit, refund]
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
      additionalProperties: false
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
          description: Those that were settled. A void round does not count.
          format: int64
        staked:
          type: integer
          description: On hands, side bets and insurance. A banker's cover is no stake.
          format: int64
        returned:
          type: integer
          description: What came back on those stakes, the stakes included.
          format: int64
        house_net:
          type: integer
          description: '`staked` less `returned`, in the rounds that the house banked.'
          format: int64
      required: [house_net, returned, rounds, staked]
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
          anyOf:
          - {$ref: '#/components/schemas/Suspension'}
          - {type: 'null'}
      required: [balances, id, livemode, next_server_seed_hash, suspension]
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
          description: The player's own text. Show it as text.
        away:
          type: boolean
          description: They timed out twice, and are not waited for.
        leaving:
          type: boolean
          description: They get up when this round ends.
      required: [at, away, display_name, leaving, player, round, seat, seq, type]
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
          description: The player's own text. Show it as text.
        away:
          type: boolean
          description: They timed out twice, and are not waited for.
        leaving:
          type: boolean
          description: They get up when this round ends.
      required: [at, away, display_name, leaving, player, round, seat, seq, type]
      description: A seat is free again.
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
        net: {type: integer, format: int64}
      required: [net, player]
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
          description: The player's own text. Show it as text.
        away:
          type: boolean
          description: They timed out twice, and are not waited for.
        leaving:
          type: boolean
          description: They get up when this round ends.
      required: [at, away, display_name, leaving, player, round, seat, seq, type]
      description: A player's entry has changed.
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
          description: 'With `bank_cannot_cover`: the largest main bet that it can, or 0.'
          format: int64
      required: [code, detail, status, title, type]
      description: Every error (RFC 9457). A 4xx applies none of the request.
    ProblemCode:
      type: string
      enum: [malformed_request, player_required, unauthorized, token_expired, forbidden, not_found, method_not_allowed,
        wrong_phase, not_your_turn, stale_turn, action_not_allowed, no_bets, nothing_to_repeat, insufficient_funds,
        balance_limit, too_many_open_rounds, reference_conflict, ruleset_exists, ruleset_archived, player_suspended,
        seed_changed, table_full, table_closed, not_seated, not_enough_players, bank_cannot_cover, body_too_large,
        validation_failed, idempotency_key_reused, rate_limited, internal_error, unavailable]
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
      description: How a hand or a side bet ended, in units.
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
        ruleset: {type: string}
        currency: {type: string}
        table: {type: [string, 'null'], description: Null for a solo round.}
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
          description: The operator's own words.
      required: [created_at, currency, deadline, dealer, end_reason, ended_at, events, fairness, hands, id, livemode,
        metadata, results, ruleset, side_bets, status, table, version, void_reason, waiting_on, you]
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
          items: {$ref: '#/components/schemas/PlayerResult'}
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
    RuleOptions:
      type: object
      properties:
        decks: {type: [integer, 'null'], minimum: 1, maximum: 8}
        blackjack_pays:
          type: [array, 'null']
          description: 'A ratio: `[3, 2]` is 3 to 2.'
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
          description: '`late` needs `dealer_peeks`.'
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
          description: Whether a player who banks plays the dealer's hand freely.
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
      additionalProperties: false
      description: The options that differ from the base.
    Rules:
      type: object
      properties:
        decks: {type: integer, minimum: 1, maximum: 8}
        blackjack_pays:
          type: array
          description: 'A ratio: `[3, 2]` is 3 to 2.'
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
          description: '`late` needs `dealer_peeks`.'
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
          description: Whether a player who banks plays the dealer's hand freely.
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
      required: [banker_decides, bet_step, blackjack_pays, chips, dealer_hits_soft_17, dealer_peeks, decks, double_after_hit,
        double_after_split, double_on, double_split_aces, hide_first_card, hit_split_aces, insurance_pays, max_bet,
        max_boxes, max_side_bet, max_split_hands, min_bet, resplit_aces, side_bets, split_by, surrender, units_per_chip]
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
          description: The player's own text. Show it as text.
        away:
          type: boolean
          description: They timed out twice, and are not waited for.
        leaving:
          type: boolean
          description: They get up when this round ends.
      required: [away, display_name, leaving, player, seat]
      description: A player who sits at a table.
    ShuffleAlgorithm: {type: string, enum: [hmac-sha256-v1, stacked]}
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
      enum: [insurance, pair, perfect_pairs, twenty_one_plus_three]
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
          description: Whose box it is on. By default the caller's.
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
      enum: [pair, perfect_pairs, twenty_one_plus_three]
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
    Strategy:
      type: object
      properties:
        hard:
          type: array
          items: {$ref: '#/components/schemas/TotalRow'}
        soft:
          type: array
          items: {$ref: '#/components/schemas/TotalRow'}
        pairs:
          type: array
          items: {$ref: '#/components/schemas/PairRow'}
      required: [hard, pairs, soft]
    Summary:
      type: object
      properties:
        data:
          type: array
          description: Oldest first. A day on which no money moved is left out.
          items: {$ref: '#/components/schemas/DaySummary'}
      required: [data]
    SurrenderRule: {type: string, enum: [none, late]}
    SuspendRequest:
      type: object
      properties:
        until:
          description: An RFC 3339 time, or the last UTC day. By default, until it is lifted.
          type: [string, 'null']
      additionalProperties: false
    Suspension:
      type: object
      properties:
        since: {type: string, format: date-time}
        until:
          type: [string, 'null']
          format: date-time
          description: Null until it is lifted.
      required: [since, until]
    Table:
      type: object
      properties:
        id:
          type: string
          description: 'Unguessable: it serves as the invitation.'
        status: {$ref: '#/components/schemas/TableStatus'}
        livemode: {type: boolean}
        name:
          type: [string, 'null']
          description: Someone's own text. Show it as text.
        ruleset: {type: string}
        bank: {$ref: '#/components/schemas/Bank'}
        seats: {type: integer, format: int64}
        currency: {type: string}
        bet_seconds: {type: integer, format: int64}
        turn_seconds: {type: integer, format: int64}
        on_timeout: {$ref: '#/components/schemas/TimeoutRule'}
        listed: {type: boolean}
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
      required: [bank, banker, bet_seconds, created_at, currency, id, listed, livemode, metadata, name, next_server_seed_hash,
        on_timeout, players, round, ruleset, seats, seq, status, turn_seconds]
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
        balance:
          type: integer
          description: What is available to you, in the round's currency.
          format: int64
        net:
          type: [integer, 'null']
          description: Your whole result, once the round has ended.
          format: int64
      required: [actions, balance, costs, hand, net, player, turn, unavailable]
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
      description: For 24 hours a repeat changes nothing, and answers with the resource as it is.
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
      description: '`classic`, `friends` or one of your own.'
      schema:
        type: string
        pattern: ^[a-z0-9_-]{1,64}$
        examples: [classic]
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
        ruleset: classic
        currency: PLAY
        table: null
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
          balance: 99000
          net: null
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
        ruleset: friends
        bank: players
        seats: 4
        currency: PLAY
        bet_seconds: 30
        turn_seconds: 30
        on_timeout: stand
        listed: false
        banker: ann
        players:
        - seat: 1
          player: ann
          display_name: Ann
          away: false
          leaving: false
        - seat: 2
          player: bob
          display_name: Bob
          away: false
          leaving: false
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
        text: |-
          Get closer to 21 than the dealer without going over. Court cards count 10, and an ace counts 11 or 1. The shoe has 6 decks and is shuffled for every round. A win pays 1 to 1, and equal totals push. A blackjack, 21 on your first two cards, pays 3 to 2.

          Bet from 1 chip to 1,000 chips on each of up to 3 hands, in steps of 1 chip.

          Dealer must stand on 17, and must draw to 16. With an ace or a ten-value showing, the dealer peeks, and a blackjack ends the round at once.

          When the dealer shows an ace, you may insure each hand for half its bet. Insurance pays 2 to 1 if the dealer has blackjack.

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
