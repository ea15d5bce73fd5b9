# One image for all five services. It holds neither NATS nor PostgreSQL.

FROM python:3.13-slim AS build
WORKDIR /source
COPY requirements requirements
RUN pip install --no-deps --require-hashes --requirement requirements/build.txt \
 && python -m venv /opt/rankfold \
 && /opt/rankfold/bin/pip install --no-deps --require-hashes --requirement requirements/image.txt
COPY . .
RUN pip wheel --no-deps --no-build-isolation --wheel-dir /wheel . \
 && /opt/rankfold/bin/pip install --no-deps /wheel/*.whl

FROM python:3.13-slim
COPY --from=build /opt/rankfold /opt/rankfold
RUN useradd --uid 10001 --no-create-home rankfold \
 && install --directory --owner rankfold --mode 0700 /backups
USER 10001
# Only /tmp can be written, and Numba keeps what it has compiled.
ENV PATH=/opt/rankfold/bin:$PATH NUMBA_CACHE_DIR=/tmp/numba
EXPOSE 8000
CMD ["rankfold", "--help"]
