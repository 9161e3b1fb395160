FROM python:3.12-slim-bookworm

RUN apt-get update \
    && apt-get install --yes --no-install-recommends ffmpeg \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /source
COPY requirements.txt .
RUN pip install --no-cache-dir --no-deps -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . \
    && useradd --create-home recount \
    && install -d -o recount -m 700 /data /files /models

USER recount
WORKDIR /home/recount
ENV RECOUNT_DATA=/data RECOUNT_FILES=/files RECOUNT_MODELS=/models
EXPOSE 8000
ENTRYPOINT ["recount"]
CMD ["serve", "--host", "0.0.0.0"]
