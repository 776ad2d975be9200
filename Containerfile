# A Linux in which to grade, for a machine that cannot isolate students' code itself.
# docs/homework.md has the two commands.
FROM python:3.12-slim

WORKDIR /project
COPY pyproject.toml README.md LICENSE ./
COPY courselib courselib
COPY data data
COPY notebooks notebooks
RUN pip install --no-cache-dir ".[homework]"

ENV HOME=/tmp
USER 1000
WORKDIR /course
ENTRYPOINT ["courselib", "homework"]
CMD ["grade", "/course"]
