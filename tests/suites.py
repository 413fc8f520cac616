"""Which tests `make test` leaves to `make test-slow`, and which tests start first."""

# Each entry is a folder, a file, or one test in a file. Paths begin in tests/.
SLOW = (
    # Failovers, network splits and outages.
    "faults",
    "archive/rebuild",
    "archive/test_emptied_redis.py",
    "archive/test_feed_mishaps.py",
    "archive/test_lost_stakes.py",
    "archive/test_mishaps.py",
    "archive/test_reapplying.py",
    "archive/test_reapplying_after_outages.py",
    "archive/test_skipping.py",
    "archive/test_switchover.py",
    "http/test_redis_faults.py",
    "operations/test_backups.py",
    "operations/test_deals_across_primaries.py",
    "operations/test_frozen_shard.py",
    "operations/test_no_room.py",
    "operations/test_seeds_after_outages.py",
    "operations/test_time_after_outages.py",
    "redis_client/test_cluster.py",
    "redis_client/test_gevent.py",
    "redis_client/test_replica_count.py",
    "redis_client/test_sentinel.py",
    "redis_client/test_tls.py",
    "store/test_permissions.py",
    "wallets/test_copies.py",
    "wallets/test_outages.py",
    "wallets/test_redis_faults.py",
    # Tests that start servers or commands of their own.
    "archive/test_adjustments.py",
    "archive/test_audit_of_grants.py",
    "archive/test_copied_protections.py",
    "archive/test_current_archive.py",
    "archive/test_damage.py",
    "archive/test_erasure.py",
    "archive/test_erasure_traces.py",
    "archive/test_export.py",
    "archive/test_external_wallets.py",
    "archive/test_feed_search.py",
    "archive/test_feed_waiting.py",
    "archive/test_finance_reports.py",
    "archive/test_free_bets.py",
    "archive/test_free_bets_after_a_loss.py",
    "archive/test_hot_window.py",
    "archive/test_ledger_export.py",
    "archive/test_manual.py",
    "archive/test_searches.py",
    "archive/test_senders.py",
    "archive/test_serving.py",
    "archive/test_shared_database.py",
    "archive/test_summary_periods.py",
    "archive/test_support_reads.py",
    "archive/test_upgrade.py",
    "archive/test_webhook_changes.py",
    "archive/test_withheld_seeds.py",
    "archive/tournaments",
    "books/test_audit.py::test_the_command_says_where_and_exits_1",
    "books/test_trimming.py::test_the_workers_trim_test_books_by_themselves_even_when_the_store_is_full",
    "cli/test_as_a_flask_app.py",
    "cli/test_connections.py",
    "cli/test_keys.py",
    "console/test_players.py",
    "console/test_reports.py",
    "console/test_rounds.py",
    "console/test_games.py",
    "console/test_overview.py",
    "console/test_set_ups.py",
    "console/test_tables.py",
    "console/test_tournaments.py",
    "console/test_free_bets.py",
    "games/test_round_trips.py",
    "games/test_simulation.py",
    "cli/test_redis_binary.py",
    "cli/test_serve.py",
    "cli/test_startup.py",
    "cli/test_wallet_check.py",
    "http/test_console.py",
    "http/test_demo.py::test_all_workers_share_each_limit_and_known_guests_still_come_back",
    "http/test_demo.py::test_one_ipv6_subscriber_counts_as_one_address",
    "http/test_every_post.py",
    "http/test_receipts.py::test_a_days_allowance_opens_20_000_rounds_whose_receipts_take_a_megabyte",
    "http/test_receipts.py::test_a_token_is_charged_for_what_it_makes_redis_keep",
    "http/test_hint_secrecy.py",
    "http/test_odds.py::test_a_stopped_analysis_holds_up_no_play_and_a_killed_one_is_done_again",
    "operations/test_alerts.py",
    "operations/test_bot_turns.py",
    "operations/test_draining.py",
    "operations/test_logs.py::test_request_lines_can_be_turned_off_and_warnings_stay",
    "operations/test_metrics.py",
    "operations/test_rate_limits.py::test_another_server_learns_what_was_spent_here",
    "operations/test_rate_limits.py::test_waiting_as_told_is_enough_however_often_they_were_refused",
    "operations/test_rate_limits.py::test_zero_turns_the_limit_off",
    "operations/test_stopping.py",
    "operations/test_sweeping.py",
    "operations/test_unsafe_redis.py",
    "operations/test_watermark.py",
    "outbound/test_client.py::test_all_of_this_holds_under_gevent",
    "tables/test_clocks.py",
    "tables/test_stream_life.py",
    "tournaments/test_scale.py",
    # Long random play, simulations, heavy load and large histories.
    "archive/test_audit.py",
    "archive/test_growth.py",
    "archive/test_leaderboard.py",
    "archive/test_long_rounds.py",
    "archive/test_recounted_statistics.py",
    "archive/test_webhook_pages.py",
    "books/test_long_rounds.py",
    "console/test_every_page.py",
    "engine/test_evenings.py",
    "engine/test_properties.py",
    "free_bets/test_simulation.py",
    "engine/test_quit_price.py::test_every_quit_of_an_evening_ends_within_the_bounds_that_were_shown",
    "engine/test_quit_price.py::test_the_bounds_are_those_of_brute_force_whatever_the_hidden_cards",
    "odds/test_house_edge.py",
    "odds/test_simulation.py",
    "odds/test_small_shoe.py",
    "operations/test_bots_under_load.py",
    "operations/test_player_limits.py",
    "tables/test_overflow.py::test_a_crowd_that_joins_at_once_fills_one_table_after_another",
    "tables/test_overflow.py::test_joining_costs_no_more_with_a_hundred_overflow_tables_than_with_one",
)

# A test that runs on both databases is slow on PostgreSQL, unless it is listed here.
QUICK_ON_POSTGRESQL = ("archive/test_same_answers.py",)

# A long file that started last would leave the other processes idle. A folder is moved as a whole,
# because pytest stops the servers that a folder's tests share whenever it leaves that folder.
LONGEST_FIRST = ("faults", "archive", "operations", "tables", "wallets", "cli", "redis_client", "http")


def is_slow(item):
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    if parameters.get("new_database") == "postgresql" and not _is_in(item, *QUICK_ON_POSTGRESQL):
        return True
    return _is_in(item, *SLOW)


def start_order(item):
    places = (place for place, entry in enumerate(LONGEST_FIRST) if _is_in(item, entry))
    return next(places, len(LONGEST_FIRST))


def _is_in(item, *entries):
    name = item.nodeid.removeprefix("tests/").partition("[")[0]
    return not {name, name.partition("::")[0], *_folders_of(name)}.isdisjoint(entries)


def _folders_of(name):
    return (name[:end] for end, letter in enumerate(name) if letter == "/")
