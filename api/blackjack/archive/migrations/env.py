"""The script that Alembic runs to apply migrations, inside the transaction that `migrate` has opened."""

from alembic import context

from blackjack.archive.schema import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()
