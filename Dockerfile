# With a compiler, for a platform that gunicorn's C parser has no wheel for.
FROM python:3.11 AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY api api
RUN python -m venv /opt/blackjack \
    && /opt/blackjack/bin/pip install --no-cache-dir --constraint constraints.txt '.[fast]'

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home blackjack
COPY --from=build /opt/blackjack /opt/blackjack
ENV PATH=/opt/blackjack/bin:$PATH \
    BLACKJACK_BIND=0.0.0.0:8000 \
    BLACKJACK_DRAIN_SECONDS=5 \
    PYTHONUNBUFFERED=1
# By number, so that Kubernetes can tell that it is not root.
USER 10001
WORKDIR /home/blackjack
EXPOSE 8000
# Give it 40 s to stop: 5 to drain, 30 for requests under way, and 5 to spare.
CMD ["blackjack", "serve"]
